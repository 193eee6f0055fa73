"""From text to claims, words, figures and markers: no model and no I/O."""

"""Reading answers as text: no model and no I/O."""

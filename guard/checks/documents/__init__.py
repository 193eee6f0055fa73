"""The documents check."""

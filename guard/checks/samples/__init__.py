"""The samples check."""

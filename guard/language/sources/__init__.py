"""The documents of a request, read into statements that keep their place."""

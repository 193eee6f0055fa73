"""One file or folder a check, and the vagueness of the request."""

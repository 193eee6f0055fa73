"""Drawing independent answers to a request."""

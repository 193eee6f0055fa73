"""Providers' JSON and server-sent events, with no I/O. The adapters and the proxy share it."""

"""Questions in, records out: what `guard record` does."""

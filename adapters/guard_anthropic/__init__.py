"""Anthropic's SDK, guarded."""

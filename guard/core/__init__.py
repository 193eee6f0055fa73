"""Frozen values, limits and errors, and the clock and threads that every layer shares."""

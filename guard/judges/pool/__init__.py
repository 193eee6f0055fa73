"""Judges in another process: the messages, the app's side and the pool's side. Nothing here needs Ray."""

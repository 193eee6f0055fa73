"""Running on Ray. Only the commands that need it import this folder's files."""

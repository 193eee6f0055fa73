"""When two answers mean the same."""

"""From signals to confidence."""

"""From the checks' reports to confidence."""

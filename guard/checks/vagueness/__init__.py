"""Whether a prompt leaves something out, and what to ask about it."""

"""The loop that assesses an answer, and the drivers that run it."""

"""Records, and measuring the guard on them."""

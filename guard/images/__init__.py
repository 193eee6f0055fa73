"""Images in a request: finding them, blanking them, and reading them."""

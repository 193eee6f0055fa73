"""Whether one text entails another."""

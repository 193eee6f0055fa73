"""What differs by language: which one a text is in, its data file, and its words, numbers and dates."""

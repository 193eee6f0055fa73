"""Fitting the shipped weights, and measuring the guard. Each module is a command: python -m benchmarks.NAME."""

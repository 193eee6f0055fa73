"""Policies: their schema, their files and their rules."""

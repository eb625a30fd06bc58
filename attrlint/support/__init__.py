"""Plumbing that knows nothing of IR."""

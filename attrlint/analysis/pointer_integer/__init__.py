"""Calls that pass a number for a pointer or the reverse, judged by what both bodies do."""

"""What a signature means on a target, and how two of them differ."""

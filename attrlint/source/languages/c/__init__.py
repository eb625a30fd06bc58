"""C headers, as the user's clang lowers them for a target."""

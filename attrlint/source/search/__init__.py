"""Find the headers, flags and libraries that a crate binds, so that no user has to name them."""

"""Rust crates, as the user's rustc sees and lowers their externs."""

"""A linter and query tool for the parameter attributes of LLVM IR."""

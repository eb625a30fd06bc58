"""A compilation database: its entries become inputs, and clang makes a module of each."""

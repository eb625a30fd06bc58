"""The interfaces of many inputs, joined in one symbol table, and requests for more."""

"""Follow the addresses of functions through a whole program, to the calls that are made with them.

`slots` is the vocabulary, `memory` and `tracing` read one module, `graph` joins what the modules
say, and `mismatches` judges each function against the calls that it reaches.
"""

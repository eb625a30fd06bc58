"""C declarations that no compiler has seen together with their definitions, compared as types."""

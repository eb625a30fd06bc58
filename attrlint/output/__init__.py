"""One module for each output format. Each returns text and prints nothing."""

"""Plain functions from a module to findings. Each rule page names the one that serves it."""

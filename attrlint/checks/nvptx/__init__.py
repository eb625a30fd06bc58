"""The `nvptx` rules: how kernels and device functions get their parameters in PTX."""

"""Kernels, and what the NVPTX and AMDGPU back ends do with their parameters."""

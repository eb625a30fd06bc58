"""The `amdgpu` rules: entry points, address spaces and out-arguments."""

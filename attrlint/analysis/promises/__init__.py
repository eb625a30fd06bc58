"""What attributes promise of a body, and what the body does against that."""

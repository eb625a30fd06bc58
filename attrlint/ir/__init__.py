"""IR text as an immutable model. Nothing here knows of targets or rules."""

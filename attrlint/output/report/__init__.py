"""The audit report. `content` decides what it says, and each other module writes one format."""

"""A build's external ABI: saved, read back, compared and linked against."""

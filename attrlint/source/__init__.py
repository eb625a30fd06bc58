"""Compare two source types, such as a binding's and a header's, knowing neither language."""

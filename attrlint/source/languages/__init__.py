"""One folder a language, which reads it, spells its types and gives advice in it."""

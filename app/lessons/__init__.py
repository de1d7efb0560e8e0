"""The lessons' words, pictures and equations. Every number in them is read from the library's own models."""

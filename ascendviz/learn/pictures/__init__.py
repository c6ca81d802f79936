"""The pictures that only the checker and the lessons need."""

"""The explorer on a web page. `frames` and what it imports also run in the reader's browser."""

"""Pictures as plain data, and the views that every plan has. Standard library only."""

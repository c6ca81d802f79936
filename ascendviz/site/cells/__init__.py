"""Code on a page that the reader can edit and run."""

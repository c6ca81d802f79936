"""The animation that every pooling operator has, and its pieces."""

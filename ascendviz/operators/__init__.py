"""One folder per operator, and the registry that finds them."""

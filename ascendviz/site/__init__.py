"""Documentation pages, live examples, and the op_list audit."""

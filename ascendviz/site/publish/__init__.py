"""Turn a CANN repository's op_list and READMEs into a searchable site."""

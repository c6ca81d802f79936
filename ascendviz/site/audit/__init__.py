"""Read a CANN repository and find where its op_list has drifted from its folders."""

"""BNTrainingReduce: the sum and the sum of squares of each channel."""

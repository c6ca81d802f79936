"""The animation of one channel, from its elements to its sums."""

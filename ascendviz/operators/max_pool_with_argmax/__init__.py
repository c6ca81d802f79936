"""MaxPoolWithArgmax: the forward pass, which makes the indices."""

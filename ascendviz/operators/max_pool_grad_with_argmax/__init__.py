"""MaxPoolGradWithArgmax: send each gradient to the element that a saved index names."""

"""MaxPoolWithArgmaxV3: the forward pass of PyTorch's max_pool2d, which makes the indices."""

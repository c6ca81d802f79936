"""MaxPoolGradWithArgmaxV3: the backward pass of PyTorch's max_pool2d."""

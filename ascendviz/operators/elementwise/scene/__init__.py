"""The animation: values go through the function's curve, and the buffers that this needs set the tile's length."""

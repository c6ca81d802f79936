"""SoftmaxV2 and LogSoftmaxV2, which share their rules and their tiling."""

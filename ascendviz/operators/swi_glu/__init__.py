"""SwiGlu: the gate of a feed-forward block. Ascend 950 and Atlas A2 and A3 run the same tiling code for it."""

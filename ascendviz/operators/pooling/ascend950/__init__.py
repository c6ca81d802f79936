"""What the tilings of the pooling gradients share on Ascend 950."""

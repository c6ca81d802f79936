"""MaxPoolGrad: find each window's winner again, and send the gradient there."""

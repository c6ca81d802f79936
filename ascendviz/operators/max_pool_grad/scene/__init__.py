"""The views that only MaxPoolGrad has."""

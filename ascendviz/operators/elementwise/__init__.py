"""The elementwise framework: operators whose output element i depends only on element i of each input."""

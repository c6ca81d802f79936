"""Cases, platforms, plans and operator definitions. Standard library only."""

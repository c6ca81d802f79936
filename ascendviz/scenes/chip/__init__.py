"""The "chip" view: tiles on their way from global memory, through the cores, and back."""

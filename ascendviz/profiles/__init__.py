"""From a profiler's table to a ranking of its layers. It runs in the browser too, on the standard library."""

from pathlib import Path

# Two blocks of a language model and its head. The times and counters are invented: no device recorded them.
EXAMPLE = Path(__file__).with_name("made_up_example.csv")

"""What CANN's shared tilings have in common. Each of their operators is an entry of a table, plus one function.

A framework called NAME consists of:

- `NAME.json` in this folder, whose fields `table.Member` describes;
- `operators/NAME/definition.py`, whose `define(member)` returns an operator, by way of `building.operator_of`;
- `operators/NAME/functions.py`, with a function for each operator, named as its folder is (see `maths`);
- its name in `registry._FRAMEWORKS`.

The tables are here so that a list of all operators loads no framework's code.
"""

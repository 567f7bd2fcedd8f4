"""The game at a terminal, in a pipe or in a notebook cell. docs/terminal.md is the manual."""

"""The move scorer."""

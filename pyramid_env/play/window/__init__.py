"""All that needs pygame: the window, its screens and their controls."""

"""A run as it is stored: its config and its folder. Training and evaluation both read them."""

"""The fair solver: exact chances for a player who does not know the order of the unseen cards."""

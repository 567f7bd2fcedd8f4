"""The built-in players, from the simple rules to the searches, and a function as a player."""

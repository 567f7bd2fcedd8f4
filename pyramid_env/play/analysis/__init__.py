"""What judges a game: hints, advice, the chances of each move, and the verdict in words."""

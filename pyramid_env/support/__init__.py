"""What any program needs, with no word of the game: errors, files, terminals and compilation."""

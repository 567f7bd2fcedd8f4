"""The options, the games and their figures, as they are kept between runs."""

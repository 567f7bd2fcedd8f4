"""Training: the learner, its validation and the loop around them."""

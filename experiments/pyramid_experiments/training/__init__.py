"""Training: a config, the run folder, and the loop between them."""

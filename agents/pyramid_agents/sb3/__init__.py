"""What Stable-Baselines3 needs. Each module here loads torch."""

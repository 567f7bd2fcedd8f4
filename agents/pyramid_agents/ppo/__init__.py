"""The PPO policy: its features, its network, its files and its Stable-Baselines3 side."""

"""Games as data for offline learning."""

"""Playing agents on the same deals, and what can be said of the results."""

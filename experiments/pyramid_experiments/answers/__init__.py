"""What `pyramid solve` and `pyramid advise` say about a position, as JSON and as text."""

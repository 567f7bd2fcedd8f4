"""Weights on disk: their files, the shipped ones, and the ways to and from an SB3 model."""

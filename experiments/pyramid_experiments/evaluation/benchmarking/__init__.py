"""The fixed suite that results are cited on. docs/benchmark.md states the protocol."""

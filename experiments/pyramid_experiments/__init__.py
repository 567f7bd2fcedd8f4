"""Training, evaluation, sweeps, reports and the `pyramid` command."""

"""Many runs from one config: over seeds and variants, or by an Optuna search."""

"""`sava bench`: speed through the interfaces that users call, beside baselines."""

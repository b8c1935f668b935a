"""The trials' tokens, their sum and their store."""

"""The policy, the context encoder and the file that holds them."""

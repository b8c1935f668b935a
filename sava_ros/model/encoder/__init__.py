"""The context encoder: a trial in, a token or a measured shift out."""

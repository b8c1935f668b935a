"""Trials, bags and images."""

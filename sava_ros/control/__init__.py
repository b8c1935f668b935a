"""Chunk scheduling, and whether the policy's inputs can be trusted."""

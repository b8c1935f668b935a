"""Chunk scheduling and the safety filter."""

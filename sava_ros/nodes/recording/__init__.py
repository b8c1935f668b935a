"""The recorder's parts."""

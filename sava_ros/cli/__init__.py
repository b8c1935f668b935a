"""The `sava` program."""

"""From demonstrations to an adapting policy."""

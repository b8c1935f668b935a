"""Programs that call a station from outside."""

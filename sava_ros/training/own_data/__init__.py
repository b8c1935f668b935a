"""People's demonstrations: in, out and described."""

"""Training labels: what people have settled, with the pages that it stands on, for other programs to learn from."""

"""The window and the command line: two thin fronts on `fieldmark.review`."""

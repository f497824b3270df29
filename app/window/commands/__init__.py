"""Commands that must ask something first. Each is a line in the table of actions."""

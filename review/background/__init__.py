"""What goes on behind an open window, so that it never waits."""

"""The project file itself: the connection, the tables, how values are packed, and backups."""

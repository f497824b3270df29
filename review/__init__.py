"""The project file, decisions, import, export and background jobs. No Qt."""

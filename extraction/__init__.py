"""From files to words to predictions. No Qt and no SQLite."""

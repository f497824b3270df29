"""The clerk's desk: the document before her, the spot she is on, and what her keys and clicks do. No Qt."""

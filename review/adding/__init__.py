"""Adding documents: their files are stored first and read afterwards, so that interrupted work can go on."""

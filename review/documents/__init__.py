"""What a project holds of its documents: original files, words, the queue, and the search index."""

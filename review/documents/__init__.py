"""What a project holds of its documents: files, words, the queue, the search index, and trained models."""

"""From a file to its pages of words, and to pictures of those pages."""

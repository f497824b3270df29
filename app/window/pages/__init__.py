"""The pages of the document, with the values outlined on them."""

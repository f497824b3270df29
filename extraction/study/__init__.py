"""What the engines look at in a document, worked out once for them all."""

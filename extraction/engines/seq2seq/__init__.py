"""One sequence-to-sequence model answers every field's question, and names the sentence that it read it in."""

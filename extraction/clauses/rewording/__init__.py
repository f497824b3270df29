"""How a sentence differs from its usual wording, and which of the differences matter."""

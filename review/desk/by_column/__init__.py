"""Review by column: one field of many documents on a screen."""

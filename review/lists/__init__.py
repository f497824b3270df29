"""Lists that stand behind fields, such as the office's suppliers with their ledger codes."""

"""The fields beside the pages, and the line items below them."""

"""The layout engine, after LOFI (Yoon and others, 2024): token boxes, a layout transformer and a SPADE decoder."""

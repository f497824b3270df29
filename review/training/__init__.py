"""Pretrained models, training them on the confirmed documents, and which of them a project uses."""

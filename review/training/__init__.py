"""Downloading pretrained models and training them on the confirmed documents, for the window and the commands."""

"""Trained models in the window: the offer, the progress, and the Learning dialog."""

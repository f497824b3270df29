"""The Qt window: thin widgets over the desk in `fieldmark.review.desk`."""

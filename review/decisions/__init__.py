"""What is predicted and what people decide: the log, the steps that add to it, and undoing them."""

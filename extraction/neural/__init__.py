"""What the neural engines share: models, devices and training."""

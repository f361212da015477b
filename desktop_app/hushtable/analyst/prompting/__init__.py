"""What the model is shown, and the form that its reply must have."""

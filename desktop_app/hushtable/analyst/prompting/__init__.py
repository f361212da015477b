"""What the model is shown, and what it may write."""

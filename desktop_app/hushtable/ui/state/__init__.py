"""What the window shows, and the background work that changes it. No widgets."""

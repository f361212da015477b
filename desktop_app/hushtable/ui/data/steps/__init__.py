"""Steps in the window: their forms, their previews, and each table's list of them."""

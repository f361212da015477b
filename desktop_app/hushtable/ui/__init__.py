"""The window. The only package that imports Qt. It shows; the workspace does the work."""

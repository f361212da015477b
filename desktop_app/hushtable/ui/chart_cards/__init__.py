"""A chart with its controls, and the Charts tab. `ui/charts` does the drawing."""

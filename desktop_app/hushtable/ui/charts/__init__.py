"""Draws charts with pyqtgraph, on screen and into files."""

"""Drawing charts with pyqtgraph, and the Charts tab."""

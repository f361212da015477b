"""A `Document` as each kind of file. The PDF needs Qt's fonts, so it is in `ui/report/`."""

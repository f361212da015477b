"""Plain typed functions over DataFrames, each declared once. Knows no app, kernel or model."""

"""What leaves the app when the person asks: tables, reports and notebooks."""

"""The open sources and the conversation about them; saving and exports."""

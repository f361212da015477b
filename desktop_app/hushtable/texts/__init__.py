"""Reading free text with the models, to fill in the steps that then replay without them."""

"""The decode loop over llama.cpp's low-level API. Imported in the model process only."""

"""The weights of the search bot's networks. `tools/training` writes them."""

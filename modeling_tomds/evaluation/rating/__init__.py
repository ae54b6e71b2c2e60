"""The blind rating: a sheet for raters, the key to it, and their ratings read back."""

"""A small game in the browser, made of the public calls."""

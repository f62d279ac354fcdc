"""The demo: a script stands in for the model and the player, and the server is real."""

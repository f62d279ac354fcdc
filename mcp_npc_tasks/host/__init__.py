"""The game's own voice: what a player really did and has."""

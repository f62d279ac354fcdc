"""From a game's files to a world: packs, and Crazy Flash Night."""

"""A world's story: its chapters' openings, its NPCs' secrets and its ending."""

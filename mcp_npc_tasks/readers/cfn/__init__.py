"""Crazy Flash Night: its data folder read as a world, and quests written back into it."""

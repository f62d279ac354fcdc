"""The table: dice, places, world time and purchases."""

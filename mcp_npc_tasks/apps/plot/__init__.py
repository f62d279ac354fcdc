"""Where the written quests of a world can lead, worked out for `check`."""

"""An NPC drafts, haggles, publishes and pays a quest."""

"""What a player can press, what their words mean, and what an NPC may say."""

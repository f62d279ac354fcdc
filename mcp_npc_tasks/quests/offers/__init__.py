"""What an NPC may offer, what is wrong with an offer, and the nearest that passes. No I/O."""

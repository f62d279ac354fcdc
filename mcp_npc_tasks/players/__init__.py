"""What a player has and has done: chapter, level, affinity, inventory and the ledger."""

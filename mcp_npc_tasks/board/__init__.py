"""The guild board: public tasks with the reward held in escrow."""

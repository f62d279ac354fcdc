"""The translations that we ship, and the tools that keep PO files up to date."""

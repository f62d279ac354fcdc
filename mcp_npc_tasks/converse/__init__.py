"""An NPC's whole turn in one call, made of ordinary calls; and the client of a model."""

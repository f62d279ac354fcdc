"""What a quest or a board task asks for: steps, with one module for each kind of step."""

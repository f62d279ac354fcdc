"""What the board does with its rules, inside one transaction."""

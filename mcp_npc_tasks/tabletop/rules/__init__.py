"""The rules of the table. Pure: the dice and the time are handed in."""

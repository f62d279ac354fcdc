"""The rules of the board: no database, no clock. `machine.TABLE` is the place to start."""

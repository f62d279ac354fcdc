"""Tries to break the server: with faults, with bad calls and with damaged world files."""

"""A read-only local page of what is going on in a database."""

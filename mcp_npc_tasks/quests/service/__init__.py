"""The quest tools' handlers. Each runs inside one transaction."""

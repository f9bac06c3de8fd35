"""What the host does to a database: backing up, restoring, migrating and checking it."""

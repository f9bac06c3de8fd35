"""Starting, setting up, moving and deleting a campaign."""

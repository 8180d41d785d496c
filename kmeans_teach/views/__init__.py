"""Pictures of a Run. Nothing here clusters."""

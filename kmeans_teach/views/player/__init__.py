"""The player: Python clusters, and one ES module draws the Run in the browser."""

"""From settings to cells, and from cells to stored, tracked runs."""

"""Learned controllers: their networks, update rules and checkpoints."""

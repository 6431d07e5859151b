"""Finds the value of every cell and how to play there, once the nodes are laid out."""

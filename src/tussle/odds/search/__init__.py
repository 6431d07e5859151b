"""Good play where exact best play is out of reach. `estimate` needs NumPy, and a search for one move does not."""

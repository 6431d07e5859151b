"""Where the faces of dice come from."""

"""The bundled rulebooks, which are data only."""

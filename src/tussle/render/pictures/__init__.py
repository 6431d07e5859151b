"""Drawing PNG pictures, which any forum can show."""

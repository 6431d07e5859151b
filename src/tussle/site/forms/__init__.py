"""Forms. They only gather what was typed: services and the engine judge it."""

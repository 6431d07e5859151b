"""Between fights, as pure functions. Time is an argument, and every number comes from the rulebook."""

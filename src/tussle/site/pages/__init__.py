"""The pages. They read forms, call services and fill templates."""

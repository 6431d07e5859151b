"""Every starting build against every other, exactly. Start with `study.py`."""

"""Events as terminal text, BBCode and Markdown."""

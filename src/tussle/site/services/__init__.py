"""All that the site does, with its permissions and transactions. Pages and the API only call these."""

"""Results in words and tables, for the command line and the web API."""

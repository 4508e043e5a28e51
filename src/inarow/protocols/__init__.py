"""The text protocols that tournament managers speak. Private: they are used through the command line."""

"""The tables that users give us."""

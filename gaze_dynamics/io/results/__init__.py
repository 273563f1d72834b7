"""The folder of results, and the files in it."""

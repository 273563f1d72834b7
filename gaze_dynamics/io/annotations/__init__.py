"""Labels that people made: ELAN's and BORIS's files, and plain tables."""

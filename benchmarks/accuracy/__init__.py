"""The figures of docs/accuracy.md, a module for each part."""

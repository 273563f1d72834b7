"""Readers and writers: images, video, bags, tables and model files."""

"""The node that puts any stage on its topics."""

"""The generic node that connects any stage to its topics."""

"""How long a takeover takes."""


class TakeoverModel:
    """Takeover times fitted on a user's table."""

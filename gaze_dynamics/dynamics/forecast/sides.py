"""Left and right in a maneuver's label, such as `left` or `turn_right`."""

import re

_SIDE_WORD = re.compile(r"(?<![a-z])(left|right)(?![a-z])")
_OTHER_SIDE = {"left": "right", "right": "left"}


def side_of(label: str) -> str:
    """Return the side that a label names: `left`, `right` or empty."""
    word = _SIDE_WORD.search(label)
    return word[0] if word else ""


def mirror_label(label: str) -> str:
    return _SIDE_WORD.sub(lambda word: _OTHER_SIDE[word[0]], label)

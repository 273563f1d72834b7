"""Users' text on its way to a terminal, where control codes would be commands."""

import re

# Also the codes that reverse the text, and what stands for a file name's undecodable bytes.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(line: str) -> str:
    """With control codes written as escapes, so that it also stays one line."""
    return _CONTROL.sub(lambda code: ascii(code[0])[1:-1], line)


def is_printable(text: str) -> bool:
    return not _CONTROL.search(text)

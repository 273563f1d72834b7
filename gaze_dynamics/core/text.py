"""Users' text on its way to a terminal, where control codes would be commands."""

import re

# Also the codes that reverse the text, and what stands for a file name's undecodable bytes.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

# A URL that was made a Path has one slash left, so there the scheme must tell it from a folder.
_START = r"(?:[a-z][a-z0-9+]{0,15}://|(?<![a-z0-9])(?:rt[sm]?p|http|ftp|tcp|udp|srt)s?:/)"
_URL = re.compile(rf"({_START})((?:[^\s:@/]{{0,99}}:[^@\n]{{0,99}}@)?\S*)", re.IGNORECASE)


def printable(line: str) -> str:
    """With control codes written as escapes, so that it also stays one line."""
    return _CONTROL.sub(lambda code: ascii(code[0])[1:-1], line)


def is_printable(text: str) -> bool:
    return not _CONTROL.search(text)


# A stream's address as it may be shown, without the password that it may hold.


def is_url(text: str) -> bool:
    return bool(_URL.match(text))


def public_name(source: str) -> str:
    """Of a URL only the host: passwords turn up in the path and the query too."""
    scheme, has_scheme, rest = source.partition("://")
    if not has_scheme:
        return source
    host = rest.partition("/")[0].partition("?")[0].partition("#")[0]
    shown = host.rpartition("@")[2]
    # An unescaped password, or one cut short, can pass for the host.
    if "@" in rest.removeprefix(host) or not re.fullmatch(r"(\[.*\]|[^:]*)(:\d+)?", shown):
        return f"{scheme}://..."
    return f"{scheme}://{shown}"


def without_passwords(text: str) -> str:
    """With each URL in it cut to its public name."""
    return _URL.sub(_public, text)


def _public(url: re.Match[str]) -> str:
    rest = url[2].rstrip(":;,'\")")  # the sentence's own marks
    return public_name(f"{url[1].rstrip('/')}//{rest}") + url[2].removeprefix(rest)

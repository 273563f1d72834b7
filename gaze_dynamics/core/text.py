"""Makes users' text safe to print: escapes control codes, and removes passwords from URLs."""

import re

# This includes the bidirectional overrides, and the surrogates that stand for undecodable bytes in
# a file name.
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

# A URL that went through Path has only one slash left, so it is recognised by its scheme.
_START = r"(?:[a-z][a-z0-9+]{0,15}://|(?<![a-z0-9])(?:rt[sm]?p|http|ftp|tcp|udp|srt)s?:/)"
_URL = re.compile(rf"({_START})((?:[^\s:@/]{{0,99}}:[^@\n]{{0,99}}@)?\S*)", re.IGNORECASE)


def printable(line: str) -> str:
    """Return the text with its control codes escaped, which also keeps it on one line."""
    return _CONTROL.sub(lambda code: ascii(code[0])[1:-1], line)


def is_printable(text: str) -> bool:
    return not _CONTROL.search(text)


def is_url(text: str) -> bool:
    return bool(_URL.match(text))


def public_name(source: str) -> str:
    """Return a URL's scheme and host only, since the path and query can hold passwords too.

    Anything that is not a URL is returned unchanged.
    """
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
    """Return the text with each URL in it cut to its `public_name`."""
    return _URL.sub(_public, text)


def _public(url: re.Match[str]) -> str:
    rest = url[2].rstrip(":;,'\")")  # the sentence's own marks
    return public_name(f"{url[1].rstrip('/')}//{rest}") + url[2].removeprefix(rest)

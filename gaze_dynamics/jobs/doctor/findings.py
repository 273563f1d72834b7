"""The result of one of `doctor`'s checks."""

from dataclasses import dataclass
from enum import Enum


class Level(Enum):
    OK = "ok"
    SKIPPED = "skipped"  # not checked, so it may still be wrong
    WARNING = "warning"  # the monitor runs, but does less than it could
    FAULT = "fault"  # the monitor will not start, or an input will be missing


@dataclass(frozen=True)
class Finding:
    level: Level
    subject: str
    text: str
    fix: str = ""


def ok(subject: str, text: str) -> Finding:
    return Finding(Level.OK, subject, text)


def skipped(subject: str, reason: str) -> Finding:
    return Finding(Level.SKIPPED, subject, reason)


def warning(subject: str, text: str, fix: str) -> Finding:
    return Finding(Level.WARNING, subject, text, fix)


def fault(subject: str, text: str, fix: str) -> Finding:
    return Finding(Level.FAULT, subject, text, fix)

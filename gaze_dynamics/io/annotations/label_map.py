"""Maps an annotator's labels to our zones, maneuvers, tasks and eye events."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Annotated, Literal

from pydantic import AfterValidator, model_validator

from gaze_dynamics.core.errors import Warn
from gaze_dynamics.core.parameters import Parameters, parameter
from gaze_dynamics.core.records import Movement, Zone
from gaze_dynamics.core.records.eyes import NO_TASK
from gaze_dynamics.core.text import is_printable
from gaze_dynamics.io.annotations.model import KINDS, Annotation, Kind
from gaze_dynamics.io.tables.cells import key_of

KEEP, UNSURE = "keep", "unsure"
MAX_LABEL_LENGTH = 64
_NAMED = 20  # labels in one warning
_CLOSED: dict[Kind, list[str]] = {
    "zone": [zone.label for zone in Zone],
    "event": [movement.label for movement in Movement],
}
# Words that need no map. A bare `left` or `right` may be a zone or a lane change.
_USUAL: dict[Kind, dict[str, str]] = {
    "zone": {name: name for name in _CLOSED["zone"] if name not in ("left", "right")}
    | {"left_mirror": "left", "right_mirror": "right", "rearview_mirror": "rearview"},
    "maneuver": {KEEP: KEEP, "lane_keeping": KEEP}
    | {f"lane_change_{side}": side for side in ("left", "right")}
    | {f"{side}_lane_change": side for side in ("left", "right")}
    | {f"turn_{side}": f"turn_{side}" for side in ("left", "right")},
    "task": {name: name for name in (NO_TASK, "reading", "watching", "browsing")},
    "event": {name: name for name in _CLOSED["event"][1:]},
}
_TIERS: dict[str, Kind] = {
    f"{prefix}{kind}{plural}": kind
    for kind, usual in zip(KINDS, ("gaze_", "", "secondary_", "eye_"), strict=True)
    for prefix in ("", usual)
    for plural in ("", "s")
}
Key = Annotated[str, AfterValidator(key_of)]


class LabelMap(Parameters):
    """A study's `labels` block, which says what an annotator's tiers and labels stand for."""

    tiers: dict[Key, Kind | Literal["ignore"]] = parameter({}, "What each tier holds")
    zones: dict[Key, Key] = parameter({}, "Maps your labels to zones")
    maneuvers: dict[Key, Key] = parameter({}, "Maps your labels to maneuvers of any name")
    tasks: dict[Key, Key] = parameter({}, "Maps your labels to tasks of any name")
    events: dict[Key, Key] = parameter({}, "Maps your labels to eye events")
    ignore: tuple[Key, ...] = parameter((), "Labels to leave out without a warning")

    @model_validator(mode="after")
    def _known_targets(self) -> "LabelMap":
        for kind in KINDS:
            for word, target in self.words(kind).items():
                if not _allowed(kind, target):
                    known = ", ".join(_CLOSED.get(kind, ())) or "a short name"
                    raise ValueError(f"{kind}s: {word}: {target!r} is no {kind}; expected {known}")
        return self

    def words(self, kind: Kind) -> dict[str, str]:
        words: dict[str, str] = getattr(self, f"{kind}s")
        return words

    def under(self, other: "LabelMap") -> "LabelMap":
        """Return the two maps merged. Where they differ, `other` wins."""
        merged = {name: words | getattr(other, name) for name, words in self if name != "ignore"}
        return LabelMap(**merged, ignore=self.ignore + other.ignore)

    def apply(
        self, rows: Iterable[Annotation], kind: Kind | None, warn: Warn
    ) -> Iterator[tuple[Kind, Annotation]]:
        """Yield each row's kind, and the row with our label.

        Warn of labels that map to nothing. `kind` is used for tiers whose own kind is not known.
        """
        tiers: dict[str, list[Annotation]] = defaultdict(list)
        for row in rows:
            if row.modifier and self._kind_of(row.label):  # BORIS: `zone`, modified by `front`
                row = row._replace(tier=row.label, label=row.modifier, modifier="")
            tiers[row.tier].append(row)
        lost: Counter[str] = Counter()
        for tier, members in tiers.items():
            held = self._kind_of(tier) or kind
            if held == "ignore":
                continue
            meanings = self._meanings({_spellings(row) for row in members}, held)
            for row in members:
                if {*(spellings := _spellings(row))} & {*self.ignore}:
                    continue
                if meaning := meanings[spellings]:
                    yield meaning[0], row._replace(label=meaning[1])
                else:
                    written = f"{row.label} {row.modifier}".strip()[:MAX_LABEL_LENGTH]
                    lost[f"{written!r}" + (f" in {tier!r}" if tier else "")] += 1
        if lost:
            named = [f"{label} ({count})" for label, count in lost.most_common(_NAMED)]
            named += [f"{len(lost) - _NAMED} more"] * (len(lost) > _NAMED)
            warn(f"left out, as they map to nothing: {', '.join(named)}; list them under `labels`")

    def _kind_of(self, tier: str) -> Kind | Literal["ignore"] | None:
        return self.tiers.get(key_of(tier)) or _TIERS.get(key_of(tier))

    def _meanings(
        self, labels: set[tuple[str, str]], kind: Kind | None
    ) -> dict[tuple[str, str], tuple[Kind, str] | None]:
        """Map one tier's labels. The others decide if `left` and `right` are zones or maneuvers."""
        meanings = {label: self._meaning(label, kind) for label in labels}
        company = {meaning[0] for meaning in meanings.values() if meaning} & {"zone", "maneuver"}
        for label, meaning in meanings.items():
            if not meaning and label[0] in ("left", "right") and len(company) == 1:
                meanings[label] = next(other for other in KINDS if other in company), label[0]
        return meanings

    def _meaning(self, spellings: Sequence[str], kind: Kind | None) -> tuple[Kind, str] | None:
        for vocabulary in (self.words, _USUAL.__getitem__):
            for word in spellings:
                kinds = [k for k in ([kind] if kind else KINDS) if word in vocabulary(k)]
                if kinds:
                    return None if kinds[1:] else (kinds[0], vocabulary(kinds[0])[word])
        if (kind, spellings[0]) == ("maneuver", "none"):
            return "maneuver", KEEP
        return (kind, spellings[0]) if kind and _allowed(kind, spellings[0]) else None


def _spellings(row: Annotation) -> tuple[str, str]:
    return key_of(f"{row.label} {row.modifier}"), key_of(row.label)


def _allowed(kind: Kind, label: str) -> bool:
    if kind in _CLOSED:
        return label in _CLOSED[kind]
    return 0 < len(label) <= MAX_LABEL_LENGTH and is_printable(label)

"""ELAN's own files: EAF 2 and 3."""

from collections import defaultdict
from io import BytesIO
from pathlib import Path
from xml.etree import ElementTree

from gaze_dynamics.core.errors import InputError, Warn
from gaze_dynamics.io.annotations.model import Annotation
from gaze_dynamics.io.files import read_whole
from gaze_dynamics.io.tables.cells import TIME_UNITS

MAX_BYTES = 100_000_000
_MS = TIME_UNITS["ms"]


class _WithoutEntities(ElementTree.TreeBuilder):
    def doctype(self, *_: object) -> None:
        raise ValueError("it has a DOCTYPE, which ELAN never writes and whose entities may be huge")


def read_eaf(path: Path, warn: Warn) -> list[Annotation]:
    """Read an EAF file. Times count from the start of its first media file, not ELAN's zero."""
    content = BytesIO(read_whole(path, MAX_BYTES, "an ELAN file"))
    try:
        parser = ElementTree.XMLParser(target=_WithoutEntities())
        document = ElementTree.parse(content, parser).getroot()
        if document.tag != "ANNOTATION_DOCUMENT":
            raise ValueError("it has no ANNOTATION_DOCUMENT")
        spans = _eaf_spans(document)
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        raise InputError(f"{path}: not a readable ELAN file: {error}") from error
    found = []
    for tier in document.iterfind("TIER"):
        name, untimed = tier.get("TIER_ID", ""), 0
        for item in tier.iterfind("ANNOTATION/*"):
            if label := item.findtext("ANNOTATION_VALUE", "").strip():
                if span := spans.get(item.get("ANNOTATION_ID", "")):
                    found.append(Annotation(*span, label, name))
                untimed += not span
        if untimed:
            warn(f"{path}: tier {name!r}: left out, as they are not aligned in time: {untimed}")
    return found


def _eaf_spans(document: ElementTree.Element) -> dict[str, tuple[int, int]]:
    media = document.find("HEADER/MEDIA_DESCRIPTOR")
    origin = 0 if media is None else int(media.get("TIME_ORIGIN", 0))
    slots = {
        slot.attrib["TIME_SLOT_ID"]: (int(slot.attrib["TIME_VALUE"]) + origin) * _MS
        for slot in document.iterfind("TIME_ORDER/TIME_SLOT[@TIME_VALUE]")
    }
    spans = {}
    for item in document.iter("ALIGNABLE_ANNOTATION"):
        first, last = item.attrib["TIME_SLOT_REF1"], item.attrib["TIME_SLOT_REF2"]
        if first in slots and last in slots:
            spans[item.attrib["ANNOTATION_ID"]] = slots[first], slots[last]
    children: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
    for number, tier in enumerate(document.iterfind("TIER")):
        for item in tier.iter("REF_ANNOTATION"):
            children[item.attrib["ANNOTATION_REF"]][number].append(item.attrib["ANNOTATION_ID"])
    parents = list(spans)
    for parent in parents:  # children are appended during the loop
        start, end = spans[parent]
        for siblings in children.pop(parent, {}).values():  # they share its time equally
            step = (end - start) // len(siblings)
            for place, child in enumerate(siblings):
                spans[child] = start + place * step, start + (place + 1) * step
            parents += siblings
    return spans

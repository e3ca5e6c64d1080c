"""The record inside the envelope of SRU or OAI-PMH."""

from collections.abc import Mapping
from typing import Any
from xml.etree.ElementTree import Element

from crossvoc.files.xml import local
from crossvoc.sources.formats.dublin_core import dublin_core_record
from crossvoc.sources.formats.marc import marcxml_record
from crossvoc.sources.record import Record


def enclosed_record(envelope: Element, options: Mapping[str, Any]) -> Record | None:
    """The MARC or Dublin Core record in an element, if any. `options` go to their readers."""
    for element in envelope.iter():
        if any(local(child.tag) in ("leader", "datafield") for child in element):
            return marcxml_record(element, **options)
        if any(
            child.tag.startswith("{http://purl.org/dc/") and not len(child) for child in element
        ):
            return dublin_core_record(element, **options)
    return None

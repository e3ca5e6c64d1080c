"""The entry points of the installed packages, which take a cold search's time to list."""

import sys
from functools import lru_cache
from importlib.metadata import EntryPoints, entry_points
from pathlib import Path
from typing import Any

from crossvoc.files.writing import file_stamp


def plugins(group: str) -> EntryPoints:
    """Installing or removing a package changes a folder of `sys.path`, and so is seen at once."""
    stamps = tuple((folder, file_stamp(Path(folder))) for folder in sys.path)
    found: EntryPoints = _listed(stamps).select(group=group)
    return found


@lru_cache(maxsize=1)
def _listed(stamps: object) -> Any:
    return entry_points()

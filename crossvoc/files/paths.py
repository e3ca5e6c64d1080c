"""Paths as users write them."""

import os
from pathlib import Path


def expanded(path: Path | str) -> Path:
    """With `~` as the home folder. A name such as `~draft.csv`, which is nobody's, stays.

    >>> expanded("~no such user.csv").name
    '~no such user.csv'
    """
    return Path(os.path.expanduser(path))  # noqa: PTH111 (`Path.expanduser` would raise)

"""Lists of names, as options and parameters give them."""

from collections.abc import Iterable


def split_names(values: Iterable[str] | None) -> list[str] | None:
    """The names in values that may each hold several with commas; None if there are none.

    >>> split_names(["labels, network", "similarity"])
    ['labels', 'network', 'similarity']
    """
    parts = (part.strip() for value in values or () for part in value.split(","))
    return [part for part in parts if part] or None

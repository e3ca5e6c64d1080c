"""Regular expressions that are compiled at their first use, since one command needs few of them."""

import re
from typing import Any, cast


class _DeferredPattern:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> Any:
        value = vars(self)[name] = getattr(re.compile(self.pattern, self._flags), name)
        return value


def regex(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`. Call its methods; the functions of `re` do not take it.

    >>> regex("d.ke", re.IGNORECASE).findall("Dike or dyke")
    ['Dike', 'dyke']
    """
    return cast("re.Pattern[str]", _DeferredPattern(pattern, flags))

"""A request in everyday words as the query that it may mean, to offer where it finds little.

It is never searched unasked: "Germany since 1945" and "Books on tape" are also topics.
"""

import re

from crossvoc.files.patterns import regex

_WISH = (
    r"i(?:['’]m| am) (?:looking|searching) for|i (?:need|want)|(?:show|give|find) me|find|"
    r"(?:is|are) there|do you have|ich suche|suche|gibt es|je cherche|busco"
)
_KIND = (
    r"books?|articles?|papers?|reports?|stud(?:y|ies)|literature|publications?|research|"
    r"information|documents?|(?:some|any)thing|data|buch|bücher|artikel|aufsätze|studien|"
    r"literatur|informationen|etwas|livres?|études|ouvrages|libros?|artículos|estudios"
)
_FRAME = regex(
    rf"""^(?:(?:{_WISH.replace(" ", "[ ]")})\s)?
    (?:(?:an?|the|some|any|all|latest|recent|new|ein|neue|aktuelle|des|un)\s){{0,2}}(?:{_KIND})\s
    (?:(?P<by>by)|on|about|regarding|über|zum\sthema|zu[mr]?|sur|sobre)\s(?P<rest>.+?)[?.]?$""",
    re.VERBOSE | re.IGNORECASE,
)
_YEAR = r"(1[5-9]\d\d|20\d\d)"
_YEARS = regex(
    rf"""(?<!\bof)\s(?:(?:published|erschienen|publiés?)\s)?(?:
      (?:(?:between|from|zwischen|von|entre|de)\s)?{_YEAR}(?:\s?[-–]\s?|\s(?:and|to|und|bis|et|à|y)\s){_YEAR}
    | (?:since|from|seit|ab|depuis|desde)\s{_YEAR} | (?:after|nach|après)\s{_YEAR}
    | (?:until|bis)\s{_YEAR} | (?:before|vor|avant)\s{_YEAR} | (?:(?:in|en)\s)?{_YEAR}
    )[?.]?$""",
    re.VERBOSE | re.IGNORECASE,
)


def reworded(text: str) -> str:
    """Without the words that only ask, and with years at the end as a filter.

    >>> reworded("I am looking for books on sea dikes published after 2010")
    'sea dikes year:2011..'
    >>> reworded("articles by Ina Sielhoff, 1980-1990")
    'author:"Ina Sielhoff" year:1980..1990'
    """
    text, years = " ".join(text.split()), ""
    if named := _YEARS.search(text):
        first, last, since, after, until, before, one = named.groups("")
        first, last = first or since or _beside(after, 1), last or until or _beside(before, -1)
        text, years = text[: named.start()].rstrip(","), f" year:{one or f'{first}..{last}'}"
    if framed := _FRAME.match(text):
        text = f'author:"{framed["rest"]}"' if framed["by"] else framed["rest"]
    return text + years


def _beside(year: str, step: int) -> str:
    return year and str(int(year) + step)

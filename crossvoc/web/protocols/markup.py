"""Writes XML in which users' text stays text."""

from fastapi import Response

from crossvoc import federation


class Markup(str):
    """XML that is well-formed already, and is not escaped again."""


def element(tag: str, *content: object, **attributes: object) -> Markup:
    """An XML element. Content that is None is left out, and _ in an attribute is a colon.

    >>> element("a", "<", None, element("b"), xml_lang='"')
    '<a xml:lang="&quot;">&lt;<b></b></a>'
    """
    text = federation.xml_text
    stated = "".join(
        f' {name.replace("_", ":")}="{text(str(x))}"' for name, x in attributes.items()
    )
    inner = "".join(x if isinstance(x, Markup) else text(str(x)) for x in content if x is not None)
    return Markup(f"<{tag}{stated}>{inner}</{tag}>")


def xml_response(root: Markup, media_type: str) -> Response:
    document = f'<?xml version="1.0" encoding="UTF-8"?>\n{root}\n'
    return Response(document, media_type=f"{media_type}; charset=utf-8")

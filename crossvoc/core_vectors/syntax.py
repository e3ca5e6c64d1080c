"""Relations from spaCy's dependency parsers, the extra `crossvoc[syntax]`.

A passive is read as its active, and "the library of the school" as "school library".
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib.util import find_spec
from typing import TYPE_CHECKING

from crossvoc.core_vectors.relations import Kind, Relation
from crossvoc.core_vectors.text.analysis import Analyzer, analyzer
from crossvoc.core_vectors.text.languages import language_code
from crossvoc.files.errors import CrossvocError

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Token

MODELS = {"de": "de_core_news_sm", "en": "en_core_web_sm"}
PASSAGE = 10_000  # characters parsed at once: more take more memory, and cut fewer sentences
BATCH = 32  # passages parsed at once; more are a little quicker, and take more memory

Dependency = tuple[Kind, "Token", "Token"]


class NoParserError(CrossvocError):
    """There is no parser for a language, or it is not installed."""


def has_parser(language: str) -> bool:
    """Whether spaCy and its model of the language are installed. Imports neither."""
    model = MODELS.get(language_code(language))
    return bool(model and find_spec("spacy") and find_spec(model))


def parsed_relations(texts: Iterable[str], language: str) -> Iterator[list[Relation]]:
    """The relations of each text, between stems. Many texts at once are much quicker."""
    language = language_code(language)
    return _parsed(texts, _parser(language), _RULES[language], analyzer(language))


@cache
def _parser(language: str) -> "Language":
    if language not in MODELS:
        raise NoParserError(f'There is no parser for "{language}", only for {", ".join(MODELS)}.')
    download = f"python -m spacy download {MODELS[language]}"
    try:
        import spacy
    except ImportError as error:
        raise NoParserError(
            f"Parsing needs spaCy. In crossvoc's folder, run: pip install '.[syntax]' && {download}"
        ) from error
    try:
        return spacy.load(MODELS[language], exclude=["ner"])
    except OSError as error:
        raise NoParserError(
            f"Parsing needs spaCy's model {MODELS[language]}. Install it with: {download}"
        ) from error


def _parsed(
    texts: Iterable[str],
    parser: "Language",
    rules: Callable[["Token"], Iterator[Dependency]],
    analysis: Analyzer,
) -> Iterator[list[Relation]]:
    def stem(token: "Token") -> str:
        # No stemmer leads from "bitten" to "bite". Of a hyphenated word, the last part rules.
        stems = analysis.stems(token.lemma_ if token.pos_ == "VERB" else token.text)
        return stems[-1] if stems else ""

    passages = (passage for text in texts for passage in _passages(text))
    relations: list[Relation] = []
    for tokens, last in parser.pipe(passages, as_tuples=True, batch_size=BATCH):
        for kind, dependent, head in (link for token in tokens for link in rules(token)):
            found = (Relation(kind, stem(d), stem(head)) for d in _with_conjuncts(dependent))
            relations += (relation for relation in found if all(relation))
        if last:
            yield relations
            relations = []


def _passages(text: str) -> Iterator[tuple[str, bool]]:
    """Pieces that the parser can hold, and whether each is the last."""
    text, start = " ".join(text.encode(errors="replace").decode().split()), 0
    while len(text) - start > PASSAGE:
        end = text.rfind(". ", start, start + PASSAGE) + 1 or start + PASSAGE
        yield text[start:end], False
        start = end
    yield text[start:], True


def _with_conjuncts(token: "Token") -> list["Token"]:
    """A word and those coordinated with it: in "dogs and cats bite", cats bite too."""
    return [token, *(t for t in token.conjuncts if t.i > token.i and t.pos_ != "VERB")]


_ENGLISH: dict[str, Kind] = {
    **dict.fromkeys(["amod", "compound", "nmod", "poss"], "noun_phrase"),
    **dict.fromkeys(["dobj", "dative", "nsubjpass"], "object_verb"),
    "nsubj": "subject_verb",
    "advmod": "adverb_verb",
}


def _english(token: "Token") -> Iterator[Dependency]:
    """The relations of an English word with its head, by the ClearNLP labels."""
    label, head = token.dep_, token.head
    if label == "pobj" and head.dep_ == "agent":
        yield "subject_verb", token, head.head
    elif label == "pobj" and head.lower_ == "of" and _is_noun(head.head):
        yield "noun_phrase", token, head.head
    elif label == "acl":  # "files sorted by size", "programs sorting files"
        yield "object_verb" if token.tag_ == "VBN" else "subject_verb", head, token
    elif (kind := _ENGLISH.get(label)) and (kind == "noun_phrase" or head.pos_ == "VERB"):
        relative = token.tag_ in ("WDT", "WP") and head.dep_ == "relcl"
        yield kind, head.head if relative else token, head


def _german(token: "Token") -> Iterator[Dependency]:
    """The relations of a German word, by the TIGER labels: a subject hangs on the auxiliary."""
    label, head = token.dep_, token.head
    if label == "nk" and head.dep_ == "sbp":
        yield "subject_verb", token, head.head
    elif label == "nk" and head.dep_ == "pg":
        yield "noun_phrase", token, head.head
    elif label in ("nk", "ag", "pnc") and _is_noun(head):
        yield "noun_phrase", token, head
    elif label in ("sb", "oa", "da", "mo"):
        verb, passive = _main_verb(head)
        noun = head.head if token.tag_ == "PRELS" and head.dep_ == "rc" else token
        if verb.pos_ == "VERB" and label != "mo":
            yield "subject_verb" if label == "sb" and not passive else "object_verb", noun, verb
        elif verb.pos_ == "VERB" and token.tag_ in ("ADV", "ADJD"):
            yield "adverb_verb", token, verb


def _main_verb(verb: "Token") -> tuple["Token", bool]:
    """The verb that carries the meaning, and whether it is in the passive."""
    passive = False
    while verb.pos_ == "AUX" and (below := [t for t in verb.children if t.dep_ == "oc"]):
        passive |= verb.lemma_ == "werden" and below[0].tag_ == "VVPP"
        verb = below[0]
    return verb, passive


def _is_noun(token: "Token") -> bool:
    return token.pos_ in ("NOUN", "PROPN")


_RULES = {"de": _german, "en": _english}

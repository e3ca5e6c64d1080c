"""Reviewers' decisions, in an SSSOM file of theirs beside the configuration."""

import json
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from functools import cache
from itertools import count
from pathlib import Path
from typing import NamedTuple

from crossvoc.core_vectors.term_vector import Scheme, language_of
from crossvoc.federation.config import Config
from crossvoc.files.errors import InputError, Notes, Place
from crossvoc.files.writing import file_stamp, rewriting, write_atomically
from crossvoc.thesauri.concordance import Link, Signature
from crossvoc.thesauri.spelling import is_uri
from crossvoc.thesauri.thesaurus import Thesauri
from crossvoc.transformers.decisions import Key

TermPair = frozenset[Key]


class Change(NamedTuple):
    """A line of the history: what one act of a reviewer took out of the file, and put into it."""

    verdict: str
    signature: Signature
    before: list[Link]
    after: list[Link]


class _Contents(NamedTuple):
    stamp: object = None
    written: Sequence[Link] = ()
    by_pair: Mapping[TermPair, Link] = {}
    lapsed: Sequence[Link] = ()
    is_ours: bool = False
    """Whether this object wrote the file, so that it is known to hold nothing else."""


class DecisionFile:
    """Reads and changes the decisions on mappings, and their history."""

    def __init__(self, config: Config, thesauri: Thesauri) -> None:
        # In a folder, where a source with the path "*.tsv" does not take it for records.
        self.path = config.beside(".review") / "decisions.sssom.tsv"
        self._history = self.path.with_name("mappings.history")
        self._thesauri, self._known = thesauri, _Contents()
        self.today = cache(self._today)
        """The concepts that a scheme's concept has become: none, if it is gone."""

    def stamp(self) -> object:
        """A value that differs after every change."""
        return file_stamp(self.path)

    def warnings(self) -> list[str]:
        """Names the decisions that no longer apply. One `stat`, while the file is unchanged."""
        try:
            lapsed = self._contents().lapsed
        except InputError as error:
            return [error.without_folder()]
        notes = Notes()
        for link in lapsed:
            notes.add(
                "of the decisions no longer apply, since a concept or its thesaurus is gone",
                f"{'rejected' if link.rejected else 'accepted'} "
                f"{link.source_scheme}:{link.source} {link.source_label}".rstrip()
                + f" to {link.target_scheme}:{link.target} {link.target_label}".rstrip(),
            )
        file = f"{self.path.parent.name}/{self.path.name}"
        return [f"{line}. Correct or remove their rows in {file}." for line in notes.lines()]

    def written(self) -> Sequence[Link]:
        return self._contents().written

    def in_force(self) -> Mapping[TermPair, Link]:
        """The decision on each pair, with today's ids. Of two on one pair, the later holds."""
        return self._contents().by_pair

    def current(self, link: Link) -> list[Link]:
        """The decision for the concepts that its own have become: none, if one of them is gone."""
        own = (link.source_scheme, link.source), (link.target_scheme, link.target)
        return [
            link
            if (one, to) == own
            else replace(
                link, source_scheme=one[0], source=one[1], target_scheme=to[0], target=to[1]
            )
            for one in self.today(*own[0])
            for to in self.today(*own[1])
        ]

    def change(self, plan: Callable[[Mapping[TermPair, Link]], Change]) -> Change:
        """Under a lock, apply the change that `plan` makes of the decisions in force."""
        from crossvoc.thesauri.mappings import write_links

        with rewriting(self.path) as file:
            known = self._contents()
            change = plan(known.by_pair)
            links = [*self._without(known.written, set(map(pair_of, change.before))), *change.after]
            # Somebody may have added what we do not write, such as a column of their own.
            before = file.read_bytes() if file.exists() and not known.is_ours else None
            if before and before != write_links(known.written, "sssom").encode():
                write_atomically(self._unused_name(), before, like=file)
            self._note(change, like=file)
            write_atomically(file, write_links(links, "sssom"))
            self._known = self._of(self.stamp(), links)._replace(is_ours=True)
        return change

    def history(self) -> Iterator[Change]:
        """The latest change first. A line that a crash cut short is passed over."""
        for line in self._history.read_bytes().splitlines()[::-1] if self._history.exists() else ():
            with suppress(ValueError, TypeError, KeyError):
                noted = json.loads(line)
                before, after = (
                    [
                        Link(**each | {"signature": Signature(*each["signature"])})
                        for each in noted[side]
                    ]
                    for side in ("before", "after")
                )
                signature = Signature(*(noted[name] for name in Signature._fields))
                yield Change(noted["verdict"], signature, before, after)

    def _note(self, change: Change, like: Path) -> None:
        sides = {side: list(map(asdict, getattr(change, side))) for side in ("before", "after")}
        noted = {"verdict": change.verdict, **change.signature._asdict(), **sides}
        if not self._history.exists():
            write_atomically(self._history, "", like=like)
        elif like.exists():
            with suppress(PermissionError):  # only its owner may
                shutil.copymode(like, self._history)
        with self._history.open("a", encoding="utf-8") as stream:
            stream.write("\n" * bool(stream.tell()) + json.dumps(noted, ensure_ascii=False))

    def _without(self, written: Iterable[Link], pairs: set[TermPair]) -> Iterator[Link]:
        """The decisions on other pairs. One on a split concept stays for its other parts."""
        for link in written:
            today = self.current(link) if pairs else []
            others = [each for each in today if pair_of(each) not in pairs]
            yield from [link] if len(others) == len(today) else others

    def _contents(self) -> _Contents:
        known = self._known
        if (stamp := self.stamp()) != known.stamp:
            known = self._known = self._of(stamp, self._read() if stamp else [])
        return known

    def _read(self) -> list[Link]:
        """A row that cannot be read is an error, since passing over it would undo a decision."""
        from crossvoc.thesauri.mappings import read_links

        links = read_links(self.path, notes := Notes())
        if notes.counts:
            problem = f"It has {'; '.join(notes.lines())}. Mend or remove them."
            raise InputError(Place(str(self.path)), problem)
        return links

    def _of(self, stamp: object, written: list[Link]) -> _Contents:
        today = list(map(self.current, written))
        by_pair = {pair_of(link): link for links in today for link in links}
        lapsed = [link for link, links in zip(written, today, strict=True) if not links]
        return _Contents(stamp, written, by_pair, lapsed)

    def _unused_name(self) -> Path:
        names = (self.path.with_name(f"{self.path.name}.{number}.bak") for number in count(1))
        return next(name for name in names if not name.exists())

    def _today(self, scheme: Scheme, id: str) -> list[Key]:
        if language_of(scheme):
            return [(scheme, id)]
        if scheme in self._thesauri and (ids := self._thesauri[scheme].resolve(id)):
            return [(scheme, current) for current in ids]
        if scheme and not is_uri(id):
            return []  # another thesaurus may use the same code for something else
        return [
            (name, match.id)
            for name, thesaurus in self._thesauri.items()
            for match in thesaurus.find(id)
            if match.kind == "id"
        ]


def pair_of(link: Link) -> TermPair:
    return frozenset([(link.source_scheme, link.source), (link.target_scheme, link.target)])

"""Keeping a copy of an OAI-PMH repository up to date.

The records lie in one SQLite file, which is written only when one of them changes. Beside it, a
small file says when the last complete harvest began, and where a broken one can go on.
"""

import re
import sqlite3
import time
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from email.utils import parsedate_to_datetime
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring, tostring

from pydantic import BaseModel, ValidationError

from crossvoc.files.errors import InputError, Place
from crossvoc.files.writing import write_atomically
from crossvoc.files.xml import local, text_of
from crossvoc.sources.plugin import Context
from crossvoc.sources.servers.http import Connection, HttpError, Parameters, ServerError
from crossvoc.sources.servers.keys import Repository

# Patience with a busy repository, against a build that seems to hang.
RETRIES = 5
LONGEST_WAIT = 300


class Progress(BaseModel):
    since: str = ""
    """When the last complete harvest began, by the repository's clock."""
    began: str = ""
    token: str = ""
    """With `began`, of a harvest that broke off."""


class ProtocolError(ServerError):
    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code


def harvest(settings: Repository, context: Context, file: Path) -> None:
    """Fetch what has changed. If that fails, the last complete harvest stands, with a note."""
    file.parent.mkdir(parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(file)) as copy:
            harvester = _Harvester(settings, context, copy, file.with_suffix(".json"))
            try:
                harvester.run()
            except ServerError as error:
                if not harvester.progress.since:
                    raise InputError(
                        Place(f"sources.{context.name}"),
                        f"The harvest failed ({error}). The next build goes on where it stopped.",
                    ) from None
                since = f"{error}; changes since {harvester.progress.since} may be missing"
                context.notes.add("harvests that failed", context.name, since)
    except sqlite3.Error as error:
        raise _damaged(file, error) from None


def harvested(file: Path) -> Iterator[tuple[str, Element]]:
    try:
        with closing(sqlite3.connect(file)) as copy:
            for id, packed in copy.execute("SELECT id, metadata FROM records ORDER BY id"):
                yield id, fromstring(zlib.decompress(packed))
    except (sqlite3.Error, zlib.error) as error:
        raise _damaged(file, error) from None


def _damaged(file: Path, error: Exception) -> InputError:
    return InputError(Place(str(file)), f"{error}. If it is damaged, delete it to harvest afresh.")


class _Harvester:
    def __init__(
        self, settings: Repository, context: Context, copy: sqlite3.Connection, progress_file: Path
    ) -> None:
        self._connection = Connection(settings.url, settings, context.folder)
        self._copy, self._progress_file, self._notes = copy, progress_file, context.notes
        self._selection = {"metadataPrefix": settings.metadata_prefix}
        self._selection |= {"set": settings.set} if settings.set else {}
        self.progress = Progress()
        if copy.execute("SELECT 1 FROM sqlite_master").fetchone():
            with suppress(FileNotFoundError, ValidationError):
                self.progress = Progress.model_validate_json(progress_file.read_bytes())
        else:
            self._save(self.progress)
            copy.execute("CREATE TABLE records (id TEXT PRIMARY KEY, metadata BLOB)")

    def run(self) -> None:
        identity = self._request({"verb": "Identify"})
        seconds = "hh" in text_of(identity.find("{*}Identify/{*}granularity"))
        asked = dict(self._selection)
        if since := self.progress.since:
            asked["from"] = f"{since[:19]}Z" if seconds else since[:10]
        now = text_of(identity.find("{*}responseDate"))
        if not re.match(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d", now):
            raise ProtocolError("the repository states no valid responseDate")
        had_records = self._copy.execute("SELECT 1 FROM records").fetchone()
        old_token = self.progress.token
        try:
            self._list_records(asked, now)
        except (ProtocolError, HttpError) as error:
            # Tokens expire, and not every repository says so in the proper way.
            stuck = old_token and old_token == self.progress.token
            if not (stuck or error.code == "badResumptionToken"):
                raise
            self.progress.began = self.progress.token = ""
            self._list_records(asked, now)
        # Neither a record that has left a set nor, in most repositories, a deleted one is listed.
        tells_all = text_of(identity.find("{*}Identify/{*}deletedRecord")) == "persistent"
        began = self.progress.began
        if had_records and not (since and tells_all and "set" not in asked):
            self._compare_with_list()
        self._save(Progress(since=began))

    def _list_records(self, asked: Parameters, now: str) -> None:
        began = self.progress.began if self.progress.token else now
        for records, token in self._pages("ListRecords", "record", asked, self.progress.token):
            self._keep(records)
            self._save(Progress(since=self.progress.since, began=began, token=token))

    def _keep(self, records: list[Element]) -> None:
        with self._copy:
            for record in records:
                self._keep_one(record)

    def _keep_one(self, record: Element) -> None:
        header, metadata = record.find("{*}header"), record.find("{*}metadata")
        if header is None or not (id := text_of(header.find("{*}identifier"))):
            self._notes.add("harvested records with no identifier", "the repository")
        elif header.get("status") == "deleted" or metadata is None:
            self._copy.execute("DELETE FROM records WHERE id = ?", (id,))
        else:
            metadata.tail = None
            self._copy.execute(
                "INSERT INTO records VALUES (?, ?) ON CONFLICT (id) DO UPDATE "
                "SET metadata = excluded.metadata WHERE metadata != excluded.metadata",
                (id, zlib.compress(tostring(metadata))),
            )

    def _compare_with_list(self) -> None:
        """Drop what is not listed, and fetch what we lack: an earlier list may have been short."""
        held = {id for (id,) in self._copy.execute("SELECT id FROM records")}
        gone, lacking_since = set(held), set()
        for headers, _ in self._pages("ListIdentifiers", "header", self._selection):
            for header in (header for header in headers if header.get("status") != "deleted"):
                gone.discard(id := text_of(header.find("{*}identifier")))
                if id not in held:
                    lacking_since.add(text_of(header.find("{*}datestamp"))[:10])
        with self._copy:
            self._copy.executemany("DELETE FROM records WHERE id = ?", ((id,) for id in gone))
        if day := min(filter(None, lacking_since), default=""):
            for records, _ in self._pages(
                "ListRecords", "record", {**self._selection, "from": day}
            ):
                self._keep(records)

    def _pages(
        self, verb: str, item: str, asked: Parameters, token: str = ""
    ) -> Iterator[tuple[list[Element], str]]:
        """The items of each page, and the token for the next. Only the last has none."""
        seen = set()
        while True:
            try:
                response = self._request(
                    {"verb": verb, **({"resumptionToken": token} if token else asked)}
                )
            except ProtocolError as error:
                if error.code != "noRecordsMatch":
                    raise
                yield [], ""
                return
            if (page := response.find(f"{{*}}{verb}")) is None:
                raise ProtocolError(f"the answer to {verb} holds no list")
            items, token = page.findall(f"{{*}}{item}"), text_of(page.find("{*}resumptionToken"))
            # Some repositories keep one token for the whole list, so the items count too.
            mark = (token, text_of(items[0].find(".//{*}identifier")) if items else "")
            if mark in seen:
                raise ProtocolError("the repository's list goes round in a circle")
            seen.add(mark)
            yield items, token
            if not token:
                return

    def _request(self, parameters: Parameters) -> Element:
        response = self._patiently(parameters)
        if local(response.tag) != "OAI-PMH":
            raise ProtocolError("the answer is not that of an OAI-PMH repository; check the url")
        if (error := response.find("{*}error")) is not None:
            code = error.get("code", "")
            raise ProtocolError(self._connection.quoted(f"{code}: {text_of(error)}"), code)
        return response

    def _patiently(self, parameters: Parameters) -> Element:
        for attempt in range(RETRIES):
            try:
                return self._connection.xml(self._connection.deadline(), parameters, "error")
            except HttpError as error:
                if error.code not in (429, 502, 503, 504):
                    raise
                wait = _seconds(error.retry_after, otherwise=2**attempt)
                if wait > LONGEST_WAIT:
                    raise ServerError(f"the repository asks to wait {wait:,.0f} s") from None
                time.sleep(wait)
        return self._connection.xml(self._connection.deadline(), parameters, "error")

    def _save(self, progress: Progress) -> None:
        self.progress = progress
        write_atomically(self._progress_file, progress.model_dump_json())


def _seconds(retry_after: str, otherwise: float) -> float:
    """Retry-After is a number of seconds or a date."""
    if retry_after.strip().isdecimal():
        return float(retry_after)
    try:
        return max(0, parsedate_to_datetime(retry_after).timestamp() - time.time())
    except (ValueError, OverflowError):
        return otherwise

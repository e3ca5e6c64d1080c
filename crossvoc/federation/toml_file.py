"""A TOML file that can say on which line a key is set, and what is wrong with it."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from crossvoc.files.errors import InputError, Place, suggestion
from crossvoc.files.members import members

MAX_BYTES = 1 << 20  # room for some ten thousand sources

KeyPath = tuple[str, ...]
Model = TypeVar("Model", bound=BaseModel)


@dataclass(frozen=True)
class TomlFile:
    name: str
    lines: list[str]
    data: dict[str, Any]

    @classmethod
    def read(cls, file: Path) -> "TomlFile":
        if file.stat().st_size > MAX_BYTES:
            raise InputError(Place(str(file)), "A configuration is a TOML file of up to 1 MB.")
        lines = re.split(r"\r\n|\r|\n", "".join(member.text() for member in members(file)))
        try:
            return cls(str(file), lines, tomllib.loads("\n".join(lines)))
        except tomllib.TOMLDecodeError as error:
            raise _syntax_error(str(file), lines, str(error)) from None
        except (RecursionError, ValueError):
            problem = "A value is too long or too deeply nested for a configuration."
            raise InputError(Place(str(file)), problem) from None

    def value(self, key: KeyPath) -> Any:
        return _look_up(self.data, key)

    def place(self, key: KeyPath) -> Place:
        """The line of the key, or else of the nearest table around it."""
        while key and self.value(key) is None:
            key = key[:-1]
        if not key:
            return Place(self.name)

        def is_set_by(line: int) -> bool:
            for end in range(line, len(self.lines)):  # read on to the end of a long value
                try:
                    return _look_up(tomllib.loads("\n".join(self.lines[:end])), key) is not None
                except tomllib.TOMLDecodeError:
                    continue
            return True

        return Place(self.name, bisect_left(range(len(self.lines)), True, key=is_set_by))

    def error(self, key: KeyPath, message: str) -> InputError:
        return InputError(self.place(key), message)

    def validate(self, model: type[Model], key: KeyPath, table: Mapping[str, Any]) -> Model:
        """Check the table at `key`. A misspelt key is named before the one that it leaves unset."""
        try:
            return model.model_validate(table)
        except ValidationError as error:
            fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
        inner = tuple(map(str, fault["loc"]))
        where = f"[{'.'.join(parent)}]" if (parent := (*key, *inner[:-1])) else "The configuration"
        if fault["type"] == "extra_forbidden":
            choices = _keys(model, inner[:-1])
            message = f'{where} has no key "{inner[-1]}". {suggestion(inner[-1], choices)}'
            if inner[-1] in ("language", "merge") and key:
                message += " A key for the whole file stands above the first table."
        elif fault["type"] == "missing":
            message = f'{where} needs the key "{inner[-1]}".'
        else:
            while inner and self.value((*key, *inner)) is None:
                inner = inner[:-1]  # pydantic adds the members of a union
            expected = fault["msg"].removeprefix("Value error, ").replace("Input should", "Should")
            message = f"{'.'.join((*key, *inner))}: {expected.rstrip('.')}."
        raise self.error((*key, *inner), message)


def _look_up(data: Any, key: KeyPath) -> Any:
    for part in key:
        data = data.get(part) if isinstance(data, dict) else None
    return data


def _keys(model: type[BaseModel], path: KeyPath) -> list[str]:
    """The valid keys of the table at `path` inside `model`."""
    for part in path:
        if field := model.model_fields.get(part):
            for kind in (field.annotation, *get_args(field.annotation)):
                if isinstance(kind, type) and issubclass(kind, BaseModel):
                    model = kind
    return [field.alias or name for name, field in model.model_fields.items()]


def _syntax_error(name: str, lines: list[str], message: str) -> InputError:
    found = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)", message)
    line = int(found[1]) if found and found[1] else len(lines)
    text, problem = lines[line - 1], message[: found.start()] if found else message
    if "\\" in text:
        remedy = " Write paths with / or between single quotes."
    elif re.search("[“”„‘’]", text):
        remedy = ' Use straight quotes (").'
    elif "\xa0" in text:
        remedy = " The line has a no-break space: type a plain one."
    elif "Invalid value" in problem:
        remedy = ' Text needs quotes, as in path = "records.csv".'
    else:
        remedy = ""
    return InputError(Place(name, line), f"This is not valid TOML: {problem}.{remedy}")

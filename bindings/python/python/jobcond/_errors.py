"""The one exception."""

import json
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jobcond._diagnosis import Diagnosis


class Error(ValueError):
    """A failure to compile an expression, to read a document or to evaluate one on the other.

    `str` gives one line with the place and the help, and `render` underlines the place.
    """

    kind: str = "Value"
    """Syntax, Compile, Type, Value, Limit, Document, Rules or NoRule. More may be added."""
    message: str = ""
    """What is wrong, without the place. The wording may change between releases."""
    help: str | None = None
    origin: str | None = None
    """The name of the text at fault: a file, a part of a rule, or the way into an object."""
    part: str | None = None
    """The part of a rule that it is in: success, failure, reason or message."""
    index_in_part: int = 0
    line: int | None = None
    column: int | None = None
    """Line and column count from 1, columns in characters."""
    span: tuple[int, int] | None = None
    """The start and the end of the text at fault, in bytes of UTF-8."""
    further: tuple["Error", ...] = ()
    """The other errors that were found with this one."""
    diagnoses: tuple["Diagnosis", ...] = ()
    """From `diagnose`, those of the workloads that could be judged."""
    _rendered: str | None = None

    def render(self) -> str:
        """Several lines, which underline the place."""
        return self._rendered or f"error: {self}"


def new(kind: str, message: str) -> Error:
    error = Error(message)
    error.kind, error.message = kind, message
    return error


def from_json(text: str) -> Error:
    return first_of(json.loads(text))


def first_of(errors: list[dict[str, Any]]) -> Error:
    first, *further = map(_from_fields, errors)
    first.further = tuple(further)
    return first


def _from_fields(fields: dict[str, Any]) -> Error:
    error = Error(fields["display"])
    for name in ("kind", "message", "help", "origin", "part", "line", "column"):
        setattr(error, name, fields[name])
    error.index_in_part = fields["indexInPart"]
    if span := fields["span"]:
        error.span = (span["start"], span["end"])
    error._rendered = fields["rendered"]
    return error

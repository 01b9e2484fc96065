"""Finds conditions that can never hold, or that hold too early."""

import dataclasses
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from jobcond import _native
from jobcond._definition import Dialect, Limits, decoded
from jobcond._json import Result
from jobcond._objects import documents
from jobcond._rule_set import RuleSet


@dataclass(frozen=True, kw_only=True)
class Edit(Result):
    """Replaces a span of the text that was given, which counts bytes of UTF-8."""

    span: tuple[int, int]
    replacement: str

    def to_dict(self) -> dict[str, Any]:
        """As in `Finding.to_dict`."""
        return {**super().to_dict(), "span": _written(self.span)}


@dataclass(frozen=True, kw_only=True)
class Finding(Result):
    """One mistake, with its place and what to do about it. `str` gives one line."""

    rule: str
    """The name of the linter's rule, such as `unknown-state`."""
    severity: str
    """`error` can't work as written, and `warning` is probably not what was meant."""
    message: str
    help: str
    field: str | None
    """The key that holds the text at fault, such as `successCondition`."""
    part: str | None
    line: int
    column: int
    span: tuple[int, int]
    """The start and the end of the text at fault, in bytes of UTF-8."""
    fix: tuple[Edit, ...]
    """The edits that mend it, in reading order, unless that would take a guess."""
    suggestion: tuple[Edit, ...]
    """Such a guess, at a misspelt field or value. Make it only if the user accepts."""
    _display: str = dataclasses.field(repr=False)
    _rendered: str = dataclasses.field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """The keys of `jobcond lint -o json`, with the part, the span and the edits in place of `fixable`."""
        return {**super().to_dict(), "span": _written(self.span)}

    def render(self) -> str:
        """Several lines, which underline the place."""
        return self._rendered

    def __str__(self) -> str:
        return self._display


@dataclass(frozen=True, kw_only=True)
class Linter:
    """Checks conditions before they are deployed. A malformed expression is a finding like any other."""

    dialect: Dialect = "jobcond"
    target: Literal["jobcond", "katib", "argo"] = "jobcond"
    """What will run the conditions. Katib and Argo imply their dialects."""
    kind: str | None = None
    """That of the objects that are judged, such as `batch/Job`, where a manifest doesn't say."""
    schemas: Sequence[object] = ()
    """CustomResourceDefinitions or OpenAPI documents, as YAML, JSON or objects."""
    allow: Sequence[str] = ()
    """The names of the rules that are turned off."""
    limits: Limits | None = None
    rules: RuleSet | None = None
    """A set with your own kinds, whose stages then count as the built-in ones do."""

    def conditions(self, success: str | None = None, failure: str | None = None) -> list[Finding]:
        """Checks a success and a failure condition, each by itself and as a pair."""
        return self._run({"conditions": {"success": success, "failure": failure}})

    def expression(self, expression: str) -> list[Finding]:
        """Checks an expression, which need not be a condition."""
        return self._run({"expression": expression})

    def manifest(self, manifest: object) -> list[Finding]:
        """Checks the Katib Experiments and Trials, Argo workflows and rule files in YAML, JSON or an object."""
        return self._run({"manifest": _text(manifest, "the manifest")})

    def _run(self, subject: dict[str, object]) -> list[Finding]:
        request = {
            "subject": subject,
            "dialect": self.dialect,
            "target": self.target,
            "kind": self.kind,
            "schemas": [_text(schema, "a schema") for schema in documents(self.schemas)],
            "allow": list(documents(self.allow)),
            "limits": dict(self.limits or {}),
        }
        rules = None if self.rules is None else self.rules._compiled
        return [_finding(fields) for fields in json.loads(_native.lint(json.dumps(request), rules))]


def _text(document: object, what: str) -> str:
    return decoded(document if isinstance(document, str | bytes) else _native.to_json(document), what)


def _span(fields: dict[str, Any]) -> tuple[int, int]:
    return fields["span"]["start"], fields["span"]["end"]


def _written(span: tuple[int, int]) -> dict[str, int]:
    return {"start": span[0], "end": span[1]}


def _edits(edits: list[dict[str, Any]]) -> tuple[Edit, ...]:
    return tuple(Edit(span=_span(edit), replacement=edit["replacement"]) for edit in edits)


def _finding(fields: dict[str, Any]) -> Finding:
    return Finding(
        **{name: fields[name] for name in ("rule", "severity", "message", "help", "field", "part", "line", "column")},
        span=_span(fields),
        fix=_edits(fields["fix"]),
        suggestion=_edits(fields["suggestion"]),
        _display=fields["display"],
        _rendered=fields["rendered"],
    )

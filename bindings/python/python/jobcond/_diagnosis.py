"""All that is known of one workload."""

import copy
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal

from jobcond._causes import Cause, cause_of
from jobcond._objects import moment
from jobcond._rules import State, Verdict

Standing = Literal["failed", "stuck", "waiting", "running", "succeeded"]
"""A state, with Running told apart by what holds the workload up."""


@dataclass(frozen=True, kw_only=True)
class Diagnosis:
    """A workload's identity, verdict, times and causes, with secrets withheld."""

    group: str
    """The core group is `""`."""
    kind: str
    namespace: str | None
    name: str | None
    uid: str | None
    labels: Mapping[str, str] = field(hash=False)
    state: State
    reason: str | None
    message: str | None
    standing: Standing
    basis: str
    """Whose rule gave the verdict: `built-in` or `yours`. More may be added."""
    created: datetime | None
    started: datetime | None
    finished: datetime | None
    duration_seconds: int | None
    """How long it ran, or has run so far."""
    causes: tuple[Cause, ...]
    """The most telling comes first. A workload that has succeeded has none."""
    warnings: tuple[str, ...]
    """Reasons to doubt the verdict, such as a misspelt key, or the causes: `a cause may be missed: ...`."""
    # A `datetime` has no room for the nanoseconds that the line may have.
    _line: dict[str, Any] = field(repr=False, compare=False)

    @property
    def verdict(self) -> Verdict:
        """Its state, reason and message."""
        return Verdict(self.state, self.reason, self.message)

    def to_dict(self) -> dict[str, Any]:
        """The line of `jobcond why -o json`, as `json.loads` gives it."""
        return copy.deepcopy(self._line)


def diagnosis_of(line: dict[str, Any]) -> Diagnosis:
    texts = ("group", "kind", "namespace", "name", "uid", "state", "reason", "message", "standing", "basis")
    return Diagnosis(
        **{name: line[name] for name in texts},
        labels=dict(line["labels"]),
        created=moment(line["created"]),
        started=moment(line["started"]),
        finished=moment(line["finished"]),
        duration_seconds=line["durationSeconds"],
        causes=tuple(map(cause_of, line["causes"])),
        warnings=tuple(line["warnings"]),
        _line=line,
    )

"""Rules by API group and kind."""

import json
import os
from datetime import datetime
from functools import cache
from pathlib import Path

from jobcond import _native
from jobcond._causes import Cause, cause_of
from jobcond._definition import Defined, Limits, decoded
from jobcond._objects import aware, documents
from jobcond._rules import Rule, Verdict, rule_of


class RuleSet(Defined):
    """Picks the rule for an object by its API group and kind. It can be pickled, and shared between threads.

    It starts with the built-in rules, or with `builtin=False` with only those for causes.
    """

    def __init__(self, *, builtin: bool = True, limits: Limits | None = None) -> None:
        self._define({"builtin": builtin, "layers": [], "limits": dict(limits or {})})

    def _compile(self, definition: str) -> None:
        self._compiled = _native.RuleSet(definition)

    def with_file(self, path: str | os.PathLike[str]) -> "RuleSet":
        """This set with the rules and causes of a rule file laid over it."""
        name = os.fspath(path)
        return self._with({"file": {"text": decoded(Path(path).read_bytes(), name), "name": name}})

    def with_yaml(self, text: str | bytes) -> "RuleSet":
        """As `with_file`, given the file's text."""
        return self._with({"file": {"text": decoded(text, "the rule file")}})

    def with_rule(self, group: str, kind: str, rule: Rule) -> "RuleSet":
        """This set with a rule for one kind. The core group is `""`. The set's limits apply to it."""
        return self._with({"rule": {"group": group, "kind": kind, "sources": rule._definition["sources"]}})

    def _with(self, layer: dict[str, object]) -> "RuleSet":
        rules = RuleSet.__new__(RuleSet)
        rules._define({**self._definition, "layers": [*self._definition["layers"], layer]})
        return rules

    @property
    def kinds(self) -> list[tuple[str, str]]:
        """Each group and kind that has a rule."""
        return self._compiled.kinds()

    def rule(self, group: str, kind: str) -> Rule:
        """The rule for a group and kind, for objects that don't state them or to add a condition to."""
        sources = json.loads(self._compiled.sources(group, kind))
        return rule_of({"sources": sources, "dialect": "jobcond", "limits": self._definition["limits"]})

    def verdict(self, job: object, *, now: datetime | None = None) -> Verdict:
        """The verdict of the rule for the object's `apiVersion` and `kind`."""
        return Verdict(*self._compiled.verdict(job, aware(now)))

    def causes(self, job: object, related: object = None, *, now: datetime | None = None) -> list[Cause]:
        """Why a workload is held up or has failed, the most telling cause first. One that has succeeded has none.

        `related` is its Pods, their Events and whatever stands between: an object, a List, or any iterable
        of those. Objects of other workloads do no harm.
        """
        found = self._compiled.causes(job, [] if related is None else list(documents(related)), aware(now))
        return [cause_of(fields) for fields in json.loads(found)]

    def __repr__(self) -> str:
        return f"<jobcond.RuleSet of {len(self.kinds)} kinds>"


_builtin = cache(RuleSet)


def verdict(job: object, *, now: datetime | None = None) -> Verdict:
    """`RuleSet.verdict` by the built-in rules."""
    return _builtin().verdict(job, now=now)


def causes(job: object, related: object = None, *, now: datetime | None = None) -> list[Cause]:
    """`RuleSet.causes` by the built-in rules."""
    return _builtin().causes(job, related, now=now)

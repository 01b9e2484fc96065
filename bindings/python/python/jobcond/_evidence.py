"""Objects that are kept between calls."""

import json

from jobcond import _errors, _native
from jobcond._definition import Limits
from jobcond._objects import documents


class Evidence:
    """Keeps objects between calls, as a watch reports them. It can be shared between threads.

    Pass it to `diagnose`, `diagnose_one`, `causes` or `indexes` in place of the objects, which are then not
    read again. All that it holds may come to the limit `document_bytes`.
    """

    def __init__(self, objects: object = (), *, limits: Limits | None = None) -> None:
        self._kept = _native.Evidence(json.dumps({"limits": dict(limits or {})}))
        self.add(objects)

    def add(self, objects: object) -> None:
        """Keeps a copy of each object, in place of any earlier version. It takes what `diagnose` takes.

        The object of a `DELETED` watch event stays, as evidence of what happened, until it is removed.
        After an error, the objects before the one at fault may have been added.
        """
        self._kept.add(_listed(objects))

    def remove(self, objects: object) -> None:
        """Forgets objects, and frees their memory. Those that it doesn't hold are passed over."""
        self._kept.remove(_listed(objects))


def evidence_in(objects: object) -> _native.Evidence | list[object]:
    """The native half's form of a caller's objects."""
    return objects._kept if isinstance(objects, Evidence) else _listed(objects)


def _listed(objects: object) -> list[object]:
    listed = list(documents(objects))
    if any(isinstance(each, Evidence) for each in listed):
        raise _errors.new("Document", "an Evidence stands in place of all the objects, so pass it alone")
    return listed

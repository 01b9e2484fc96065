"""Is a Kubernetes job still running, did it succeed, or did it fail, and why?

>>> import jobcond
>>> jobcond.verdict({"apiVersion": "v1", "kind": "Pod", "status": {"phase": "Failed", "reason": "Evicted"}})
Verdict(state='Failed', reason='Evicted', message=None)

Wherever an object is taken, it may be JSON as bytes or text, any Mapping, or a model of the official
client, kr8s or lightkube. Bad input raises `Error`. `jobcond.eval`, which has its own help, gives the
value of any expression.
"""

from jobcond._causes import Cause
from jobcond._definition import Dialect
from jobcond._diagnosis import Diagnosis, Standing
from jobcond._errors import Error
from jobcond._evidence import Evidence
from jobcond._indexes import Index, IndexCause, IndexReport, IndexSet, PodFailure
from jobcond._lint import Edit, Finding, Linter
from jobcond._program import Program
from jobcond._program import eval as eval
from jobcond._rule_set import RuleSet, causes, diagnose, diagnose_one, indexes, kueue_condition, verdict
from jobcond._rules import Condition, Rule, Source, State, Verdict

# `eval` is left out, so that `import *` doesn't hide Python's own.
__all__ = [
    "Cause",
    "Condition",
    "Diagnosis",
    "Dialect",
    "Edit",
    "Error",
    "Evidence",
    "Finding",
    "Index",
    "IndexCause",
    "IndexReport",
    "IndexSet",
    "Linter",
    "PodFailure",
    "Program",
    "Rule",
    "RuleSet",
    "Source",
    "Standing",
    "State",
    "Verdict",
    "causes",
    "diagnose",
    "diagnose_one",
    "indexes",
    "kueue_condition",
    "verdict",
]

# Tracebacks and pickles then name the classes as users do, and the private modules are free to change.
for _name in __all__:
    if isinstance(_public := globals()[_name], type):
        _public.__module__ = __name__

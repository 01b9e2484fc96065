"""Each case has a process of its own, so that a crash fails one test, and nothing has been compiled before it."""

import subprocess
import sys

import pytest

# The least that `threading.stack_size` takes, or near it.
SMALLEST = (32 if sys.version_info < (3, 14) else 64) << 10

SCRIPT = """
import json, pickle, threading
from concurrent.futures import ThreadPoolExecutor
import jobcond

def nested(depth):
    value = {}
    for _ in range(depth):
        value = {"a": value}
    return value

def refusal(call, *arguments):
    try:
        call(*arguments)
    except jobcond.Error as error:
        return error.kind

deep, too_deep = nested(900), nested(5000)
job = {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "a"}, "status": {}, "deep": deep}
job["spec"] = {"completionMode": "Indexed", "completions": 1}
text = json.dumps(job)
expression = "[" * 60 + 'matches(kind, "' + "(" * 30 + "J" + ")" * 30 + '")' + "]" * 60
stored = pickle.dumps(jobcond.Program(expression))

threading.stack_size(STACK_BYTES)
with ThreadPoolExecutor(1) as pool:
    assert pool.submit(lambda: CASE).result()
"""


# The last two leave just enough for a release build and a debug build to stay on the thread's own stack.
@pytest.mark.parametrize("stack_bytes", [SMALLEST, 2100 << 10, 4200 << 10])
@pytest.mark.parametrize(
    "case",
    [
        "jobcond.eval('deep', job)",
        "jobcond.eval('deep', text)",
        "refusal(jobcond.eval, '@this', too_deep) == 'Limit'",
        "jobcond.verdict(job).state == 'Running'",
        "jobcond.Rule('exists(deep.@dig:a)').verdict(job).is_finished",
        "jobcond.RuleSet().rule('apps', 'Deployment')",
        "refusal(jobcond.RuleSet().with_yaml, text) == 'Rules'",
        "jobcond.causes(job, [job]) == []",
        "jobcond.diagnose([job, text])[0].to_dict()",
        "jobcond.diagnose(jobcond.Evidence(job))",
        "jobcond.kueue_condition(job) is None",
        "jobcond.indexes(job).completions == 1",
        "jobcond.Linter().manifest(job) == []",
        "jobcond.Linter(kind='Pod').conditions(expression)",
        "pickle.loads(stored).eval(job)",
    ],
)
def test_nothing_deep_overflows_a_small_stack(case, stack_bytes):
    script = SCRIPT.replace("STACK_BYTES", str(stack_bytes)).replace("CASE", case)
    subprocess.run([sys.executable, "-c", script], check=True)

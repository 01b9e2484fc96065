import copy
import doctest
import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime, timedelta, timezone

import pytest
from helpers import FAILED, FAILED_JOB, JOB_RULE, REPOSITORY, error_of, lines

import jobcond


def test_the_packages_own_example():
    results = doctest.testmod(jobcond)
    assert results.attempted and not results.failed


def test_no_client_is_imported():
    script = "import sys, jobcond; assert not {'kubernetes', 'kr8s', 'lightkube', 'pydantic'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_errors_carry_their_place():
    error = error_of("Compile", jobcond.Rule, "exsits(a)", "a &&\n  len(1) > 0")
    assert str(error) == "there is no function `exsits` (success, line 1, column 1); did you mean `exists`?"
    assert (error.part, error.span, error.help) == ("success", (0, 6), "did you mean `exists`?")
    assert [(each.part, each.line) for each in error.further] == [("failure", 2)]
    assert "^^^^^^" in error.render()

    malformed = error_of("Document", jobcond.verdict, b'{"status":\n  {"phase" "Failed"}}')
    assert (malformed.line, malformed.column) == (2, 12)
    mistyped = error_of("Type", JOB_RULE.or_failure("status.failed + 1 > 2").verdict, {"status": {"failed": []}})
    assert (mistyped.part, mistyped.index_in_part) == ("failure", 1)


def test_bad_settings_are_errors():
    error_of("Rules", jobcond.Rule)
    assert "write `jobcond`, `gjson` or `argo`" in str(error_of("Value", jobcond.Rule, "a", dialect="cel"))
    assert "expression_bytes" in str(error_of("Value", jobcond.Program, "a", limits={"expressionBytes": 1}))
    assert "a path" in str(error_of("Document", jobcond.Linter().manifest, "examples/workflow.yaml"))
    with pytest.raises(TypeError, match="must be a datetime"):
        jobcond.verdict(FAILED_JOB, now=1e9)
    error_of("Limit", jobcond.Program, "abc", limits={"expression_bytes": 1})
    assert "only for batch/Job" in str(error_of("NoRule", jobcond.RuleSet().rule, "batch", "job"))


def test_the_time_is_that_of_one_call():
    started = datetime.now(timezone.utc) - timedelta(minutes=30)
    rule, job = JOB_RULE.or_failure("age(status.startTime) > 3600"), {"status": {"startTime": started}}
    assert rule.uses_clock and not JOB_RULE.uses_clock
    for later in (started + timedelta(hours=2), datetime.now() + timedelta(hours=1)):
        assert rule.verdict(job, now=later).message == "`age(status.startTime) > 3600` holds"
        assert rule.verdict(job).state == "Running"


def test_a_rules_own_reason_and_dialects():
    rule = jobcond.Rule("status.done", reason='"Enough"', message="status.note", dialect="argo").or_success("n > 2")
    assert rule.verdict({"n": 3, "status": {"note": "it will do"}}) == jobcond.Verdict(
        "Succeeded", "Enough", "it will do"
    )
    assert rule.sources[-1] == jobcond.Source("success", "n > 2", "argo", added=True)
    assert rule.or_failure("a || b", dialect="jobcond").verdict({"b": True}).state == "Failed"


def test_rule_files_lie_over_the_set(tmp_path):
    rules = jobcond.RuleSet(builtin=False).with_file(REPOSITORY / "tests/data/rules-v1.yaml")
    assert rules.kinds == [("example.com", "Render"), ("example.com", "Encode"), ("example.com", "Legacy")]
    assert rules.verdict({"apiVersion": "example.com/v1", "kind": "Legacy", "status": {"phase": "Done"}}).is_finished
    error_of("NoRule", rules.verdict, FAILED_JOB)
    assert rules.with_rule("batch", "Job", JOB_RULE).verdict(FAILED_JOB) == FAILED

    path = tmp_path / "rules.yaml"
    path.write_text(
        "version: 1\r\nrules:\r\n- {group: a.b, kind: C, success: exsits(a)}", encoding="utf-8-sig", newline=""
    )
    error = error_of("Compile", rules.with_file, path)
    assert (error.origin, error.line, error.column) == (str(path), 3, 34)
    assert "not UTF-8" in str(error_of("Document", rules.with_yaml, "version: 1".encode("utf-16")))


def each_way_in(group, kind, success):
    """Makers of sets with one rule over the built-in ones."""
    file = json.dumps({"version": 1, "rules": [{"group": group, "kind": kind, "success": success}]})
    return [
        lambda: jobcond.RuleSet().with_yaml(file),
        lambda: jobcond.RuleSet().with_rule(group, kind, jobcond.Rule(success)),
        lambda: pickle.loads(pickle.dumps(jobcond.RuleSet().with_rule(group, kind, jobcond.Rule(success)))),
    ]


def test_a_rule_is_checked_alike_whichever_way_it_came_in():
    for group in ("batch/v1", "v1"):
        for make in each_way_in(group, "Job", "status.done"):
            assert "version" in str(error_of("Rules", make))
    for make in each_way_in("batch", "job", "status.done"):
        assert make().verdict(FAILED_JOB) == FAILED
        assert make().verdict({"apiVersion": "batch/v1", "kind": "Job", "status": {"done": True}}).is_finished
    for make in each_way_in("*", "*", "status.done"):
        jobs = {"apiVersion": "batch/v1", "kind": "JobList", "items": []}
        for form in (jobs, json.dumps(jobs)):
            assert "found a List" in str(error_of("Document", make().verdict, form))


def test_the_linter_knows_the_stages_of_a_set():
    rules = jobcond.RuleSet().with_file(REPOSITORY / "examples/render.yaml")
    early = 'status.phase in ["Done", "Queued"]'
    assert not jobcond.Linter(kind="example.com/Render").conditions(early)
    assert "queued" in repr(jobcond.Linter(kind="Render", rules=rules).conditions(early))


def test_a_rule_file_adds_causes():
    job, *related = lines(REPOSITORY / "examples/oom-job.jsonl")
    rules = jobcond.RuleSet().with_yaml((REPOSITORY / "examples/causes.yaml").read_bytes())
    (cause,) = [cause for cause in rules.causes(job, related) if cause.cause == "BadInput"]
    assert (cause.pods, cause.exit_code, cause.since.date().isoformat()) == (("shards-1-h8766",), 1, "2026-12-25")
    assert cause.since.tzinfo == timezone.utc


def test_the_linter():
    (finding,) = jobcond.Linter(kind="Pod").conditions(failure='status.phase == "FAILED"')
    assert (finding.rule, finding.severity, finding.part, finding.span) == (
        "unknown-state",
        "error",
        "failure",
        (16, 24),
    )
    assert finding.fix == (jobcond.Edit(span=(16, 24), replacement='"Failed"'),)
    (misspelt,) = jobcond.Linter(kind="Pod").expression('status.phase == "Failde"')
    assert (misspelt.fix, misspelt.suggestion) == ((), finding.fix)
    assert str(finding).endswith("[unknown-state]") and "^^^" in finding.render()
    for allow in (["unknown-state"], "unknown-state"):
        assert not jobcond.Linter(kind="Pod", allow=allow).expression('status.phase == "FAILED"')

    crd = (REPOSITORY / "tests/data/lint/render-crd.yaml").read_bytes()
    assert jobcond.Linter(schemas=[crd]).expression("status.nothingLikeIt")[0].rule == "unknown-field"
    template = {"trialSpec": {"apiVersion": "batch.volcano.sh/v1alpha1", "kind": "Job"}}
    experiment = {"apiVersion": "kubeflow.org/v1beta1", "kind": "Experiment", "spec": {"trialTemplate": template}}
    assert jobcond.Linter().manifest(experiment)[0].rule == "katib-defaults"


def test_an_index_set_takes_the_room_of_its_text():
    job = {"spec": {"completionMode": "Indexed", "completions": 2_000_000_000}, "status": {"completedIndexes": "0-2,5"}}
    report = jobcond.indexes(job)
    unknown = report.states["unknown"]
    assert (str(unknown), len(unknown), 5 in unknown, 6 in unknown) == ("3,4,6-1999999999", 1_999_999_996, False, True)
    assert report == jobcond.indexes(job) and hash(report.completed) == hash(frozenset({0, 1, 2, 5}))
    assert report.completed | {9} == {0, 1, 2, 5, 9} and report.failures is None


def test_the_details_of_an_index():
    folder = REPOSITORY / "tests/data/jobs"
    report = jobcond.indexes(*((folder / f"fail-index-not-in.{part}.json").read_bytes() for part in ("job", "pods")))
    waiting, failed = report.indexes
    assert (waiting.state, waiting.retry_at) == (
        "waitingToRetry",
        datetime(2026, 12, 25, 8, 53, 47, tzinfo=timezone.utc),
    )
    assert (failed.last_failure.exit_code, failed.last_failure.rule_action) == (2, "FailIndex")
    assert [(cause.cause, str(cause.indexes)) for cause in report.causes] == [
        ("ContainerFailed", "1"),
        ("OutOfMemory", "0"),
    ]


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_everything_can_be_pickled(duplicate):
    job, *related = lines(REPOSITORY / "examples/oom-job.jsonl")
    rules = jobcond.RuleSet().with_file(REPOSITORY / "examples/causes.yaml")
    rule = jobcond.Rule(failure="status.failed > 1", dialect="argo", limits={"document_depth": 20})
    assert duplicate(rules).causes(job, related) == rules.causes(job, related)
    assert duplicate(rule).verdict(job).state == "Failed"
    error_of("Limit", duplicate(rule).verdict, "[" * 21 + "]" * 21)
    assert duplicate(jobcond.Program("kind")).eval(job) == "Job"
    for value in (
        rule,
        rules,
        FAILED,
        rules.causes(job, related),
        rules.diagnose([job, related]),
        rules.kueue_condition(job),
        jobcond.Linter(rules=rules),
        jobcond.indexes(job),
        jobcond.Linter().expression("("),
    ):
        assert duplicate(value) == value

    error = error_of("Compile", jobcond.Rule, "exsits(a)", "len(1) > 0")
    copied = duplicate(error)
    assert (str(copied), copied.render(), copied.further[0].span) == (str(error), error.render(), error.further[0].span)


def test_pickles_of_version_1_stay_readable():
    rule, rules, program = pickle.loads((REPOSITORY / "bindings/python/tests/version-1.pickle").read_bytes())
    assert rule.verdict({"status": {"failed": 4}}).message == "`status.failed > 3` holds"
    assert rules.verdict(FAILED_JOB) == FAILED
    assert rules.kinds[-2:] == [("example.com", "Render"), ("example.com", "Other")]
    assert program.eval(FAILED_JOB) == "Job"


def test_pickled_results_of_version_1_stay_readable():
    stored = (REPOSITORY / "bindings/python/tests/results-version-1.pickle").read_bytes()
    verdict, causes, report, linter = pickle.loads(stored)
    job, *related = lines(REPOSITORY / "examples/oom-job.jsonl")
    assert (verdict, causes, linter) == (FAILED, jobcond.causes(job, related), jobcond.Linter(kind="Pod"))
    assert report.to_dict() == jobcond.indexes(job, related).to_dict()


def test_threads_share_a_rule_but_not_its_time():
    rule = jobcond.Rule(failure="true", message="now()")
    long_text = json.dumps({"padding": " " * 2_000_000})

    def messages(second):
        now = datetime.fromtimestamp(second, timezone.utc)
        return {rule.verdict(document, now=now).message for document in [long_text, {}] * 5}

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(messages, range(1, 33))) == [{str(second)} for second in range(1, 33)]

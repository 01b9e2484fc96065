"""The models of the real clients. CI runs this with both generations of the official one."""

import json
import uuid
from datetime import datetime, timezone

import kopf
import kr8s.objects
import pydantic
import pytest
from helpers import FAILED, FAILED_JOB, JOB_RULE, REPOSITORY, error_of, lines, shared
from kubernetes import client
from kubernetes.dynamic import ResourceInstance
from lightkube.resources import batch_v1, core_v1

import jobcond

JOB, *RELATED = lines(REPOSITORY / "examples/oom-job.jsonl")
NOW = datetime(2026, 12, 25, 18, tzinfo=timezone.utc)


def official(document, class_name=None):
    """As an item of a List, with no `apiVersion` or `kind`."""
    class_name = class_name or {"Event": "CoreV1Event"}.get(document["kind"], "V1" + document["kind"])
    members = {name: value for name, value in document.items() if name not in ("apiVersion", "kind")}
    return client.ApiClient()._ApiClient__deserialize(members, class_name)


def of_kr8s(document):
    return {"Job": kr8s.objects.Job, "Pod": kr8s.objects.Pod, "Event": kr8s.objects.Event}[document["kind"]](
        document, api=object()
    )


def of_lightkube(document):
    members = {name: value for name, value in document.items() if name not in ("apiVersion", "kind")}
    return {"Job": batch_v1.Job, "Pod": core_v1.Pod, "Event": core_v1.Event}[document["kind"]].from_dict(members)


def dynamic(document):
    return ResourceInstance(None, document)


@pytest.mark.parametrize("model", [official, of_kr8s, of_lightkube, dynamic, kopf.Body])
def test_a_model_gives_what_its_json_gives(model):
    job, related = model(JOB), [model(each) for each in RELATED]
    pods = [model(each) for each in RELATED if each["kind"] == "Pod"]
    assert jobcond.verdict(job) == JOB_RULE.verdict(job) == FAILED
    assert jobcond.causes(job, related, now=NOW) == jobcond.causes(JOB, RELATED, now=NOW) != []
    assert jobcond.indexes(job, pods) == jobcond.indexes(JOB, [each for each in RELATED if each["kind"] == "Pod"])
    assert jobcond.eval("status", job) == JOB["status"]
    assert jobcond.eval("metadata.labels", job) == JOB["metadata"]["labels"]


def test_the_official_clients_lists_and_watch_events():
    pods = client.V1PodList(items=[official(each) for each in RELATED if each["kind"] == "Pod"])
    events = [{"type": "ADDED", "object": pod} for pod in pods.items]
    want = jobcond.causes(JOB, RELATED, now=NOW)
    assert jobcond.causes(JOB, pods, now=NOW) == jobcond.causes(JOB, events, now=NOW) == want
    assert jobcond.eval("items.0.[apiVersion,kind]", pods) == ["v1", "Pod"]


@pytest.mark.skipif(not hasattr(client, "api_response"), reason="the older client gives a tuple")
def test_the_official_clients_response_stands_for_its_object():
    def response(data, raw_data=b""):
        return client.api_response.ApiResponse(status_code=200, data=data, raw_data=raw_data)

    typed = client.api_response.ApiResponse[client.V1Job](status_code=200, data=official(JOB), raw_data=b"")
    for job in (typed, response(JOB), response(None, json.dumps(JOB).encode())):
        assert jobcond.verdict(job) == JOB_RULE.verdict(job) == FAILED
    pods = response(client.V1PodList(items=[official(each) for each in RELATED if each["kind"] == "Pod"]))
    assert jobcond.causes(typed, pods, now=NOW) == jobcond.causes(JOB, RELATED, now=NOW)
    assert "found a List" in str(error_of("Document", JOB_RULE.verdict, pods))
    assert "ApiResponse" in str(error_of("Document", JOB_RULE.verdict, response(None)))


def test_metadata_is_not_taken_for_the_object():
    metadata = official(JOB).metadata
    for partial in (metadata, client.V1Job(metadata=metadata)):
        for judge in (jobcond, JOB_RULE):
            assert "its `metadata`" in str(error_of("Document", judge.verdict, partial))


def test_the_official_clients_names_are_its_own():
    status = {"podIPs": [{"ip": "10.0.0.1"}], "hostIP": "10.0.0.2"}
    assert jobcond.eval("status", official({"kind": "Pod", "status": status})) == status


def test_rollouts_as_models():
    for case in lines(shared("rollouts/expected.jsonl")):
        assert jobcond.verdict(official(case["object"])) == jobcond.verdict(case["object"])


def test_snake_case_is_refused_with_the_reason():
    snake_case = official(json.loads(FAILED_JOB)).to_dict()
    rule = jobcond.Rule("exists(status.completionTime)", "exists(status.failedIndexes)")
    for form in (snake_case, json.dumps(snake_case, default=str)):
        for call in (jobcond.verdict, rule.verdict, jobcond.causes, jobcond.indexes, jobcond.Program("a").eval):
            assert "snake_case" in str(error_of("Document", call, form))
        assert "to_dict()" in str(error_of("Document", jobcond.causes, JOB, [form]))
    assert "snake_case" in str(error_of("Document", jobcond.causes, JOB, {"kind": "PodList", "items": [snake_case]}))


def test_a_status_is_not_taken_for_the_object():
    for status in (official(JOB).status, kopf.Body(JOB).status):
        assert "only a `status`" in str(error_of("Document", JOB_RULE.verdict, status))


def test_a_pydantic_model_is_read_as_its_json():
    class Metadata(pydantic.BaseModel):
        uid: uuid.UUID
        generate_name: str = pydantic.Field(alias="generateName")

    metadata = Metadata(uid=JOB["metadata"]["uid"], generateName="a-")
    assert jobcond.eval("@this", metadata) == {"uid": JOB["metadata"]["uid"], "generateName": "a-"}


def test_a_field_that_is_called_api_version_is_not_refused():
    for document in ({"spec": {"api_version": 1}}, {"apiVersion": "v1", "api_version": 1}):
        assert JOB_RULE.verdict(document) == JOB_RULE.verdict(json.dumps(document)) == jobcond.Verdict("Running")

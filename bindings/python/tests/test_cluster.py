"""Runs the example against a control plane of its own. There is no kubelet, so the test ends each Pod."""

import os
import subprocess
import sys
import threading
import time

import pytest
from helpers import REPOSITORY
from kubernetes import client, config

pytestmark = pytest.mark.cluster


@pytest.fixture(scope="module")
def kubeconfig(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plane")
    script = REPOSITORY / "tests/cluster/control-plane.sh"
    subprocess.run(["bash", script, "up", folder], check=True)
    yield str(folder / "kubeconfig")
    subprocess.run(["bash", script, "down", folder], check=True)


def start_waiting(kubeconfig, name):
    command = [sys.executable, REPOSITORY / "bindings/python/examples/wait.py", name]
    environment = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
    return subprocess.Popen(command, env={**environment, "KUBECONFIG": kubeconfig}, stdout=subprocess.PIPE, text=True)


def set_pod_status(api, job, phase, state):
    core = client.CoreV1Api(api)
    deadline = time.monotonic() + 60
    while not (pods := core.list_namespaced_pod("default", label_selector=f"job-name={job}").items):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    container = {"name": "main", "image": "none", "imageID": "", "ready": False, "restartCount": 0, "state": state}
    status = {"phase": phase, "containerStatuses": [container]}
    core.patch_namespaced_pod_status(pods[0].metadata.name, "default", {"status": status})


@pytest.mark.parametrize(
    ("phase", "end", "status", "last_lines"),
    [
        ("Succeeded", {"exitCode": 0}, 0, ["Verdict(state='Succeeded'"]),
        (
            "Failed",
            {"exitCode": 137, "reason": "OOMKilled"},
            1,
            ["OutOfMemory (ended)", "Verdict(state='Failed', reason='BackoffLimitExceeded'"],
        ),
    ],
)
def test_the_example_waits_and_says_why(kubeconfig, phase, end, status, last_lines):
    api, name = config.new_client_from_config(kubeconfig), phase.lower()
    pod = {"restartPolicy": "Never", "containers": [{"name": "main", "image": "none"}]}
    job = {"metadata": {"name": name}, "spec": {"backoffLimit": 0, "template": {"spec": pod}}}
    client.BatchV1Api(api).create_namespaced_job("default", job)
    set_pod_status(api, name, "Pending", {"waiting": {"reason": "ImagePullBackOff", "message": "no such image"}})

    with start_waiting(kubeconfig, name) as waiting:
        watchdog = threading.Timer(90, waiting.kill)
        watchdog.start()
        try:
            assert waiting.stdout.readline() == "ImagePull (stuck): 'no such image'\n"
            set_pod_status(api, name, phase, {"terminated": end})
            output = waiting.stdout.read().splitlines()
            assert waiting.wait() == status
        finally:
            watchdog.cancel()
            waiting.kill()
    assert [line[: len(start)] for line, start in zip(output, last_lines, strict=True)] == last_lines


def test_the_example_ends_if_there_is_no_such_job(kubeconfig):
    with start_waiting(kubeconfig, "absent") as waiting:
        assert waiting.wait(60) == 2

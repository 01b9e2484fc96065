"""Waits for a Job with the official client, and says why if it fails.

    python wait.py NAME [NAMESPACE]

It exits with 0 once the Job has succeeded, 1 once it has failed, and 2 if the API server refuses.
"""

import sys
import time

from kubernetes import client, config

import jobcond


def wait(name: str, namespace: str) -> jobcond.Verdict:
    batch, core = client.BatchV1Api(), client.CoreV1Api()
    reported: set[str] = set()
    while True:
        job = batch.read_namespaced_job(name, namespace)
        verdict = jobcond.verdict(job)
        pods = core.list_namespaced_pod(namespace, label_selector=f"job-name={name}")
        events = core.list_namespaced_event(namespace)
        for cause in jobcond.causes(job, [pods, events]):
            if cause.cause not in reported:
                reported.add(cause.cause)
                # A container wrote the message, so `!r` keeps its control characters off the terminal.
                print(f"{cause.cause} ({cause.outlook}): {cause.message!r}", flush=True)
        if verdict.is_finished:
            return verdict
        time.sleep(2)


def main(name: str, namespace: str = "default") -> int:
    config.load_config()
    try:
        verdict = wait(name, namespace)
    except client.ApiException as error:
        print(f"{name}: {error.reason}", file=sys.stderr)
        return 2
    print(verdict)
    return 0 if verdict.state == "Succeeded" else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else __doc__)

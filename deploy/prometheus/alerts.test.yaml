# promtool test rules alerts.test.yaml
rule_files: [alerts.yaml]
tests:
  - name: the first failure of a series alerts at once, for 15 minutes, and the next does again
    interval: 1m
    input_series:
      - series: 'jobcond_last_failure_age_seconds{kind="Job",namespace="prod",cause="OutOfMemory",team="ml",instance="a"}'
        values: _x5 10+60x24 10+60x5
    alert_rule_test:
      - {eval_time: 4m, alertname: JobcondWorkloadFailed}
      - eval_time: 5m
        alertname: JobcondWorkloadFailed
        exp_alerts: &failed
          - exp_labels: {kind: Job, namespace: prod, cause: OutOfMemory, team: ml, severity: warning}
            exp_annotations:
              summary: 'Some Job in prod has failed: OutOfMemory'
              description: 'Run: jobcond why -n prod --state failed'
      - {eval_time: 19m, alertname: JobcondWorkloadFailed, exp_alerts: *failed}
      - {eval_time: 20m, alertname: JobcondWorkloadFailed}
      - {eval_time: 30m, alertname: JobcondWorkloadFailed, exp_alerts: *failed}

  - name: an old failure is no news when scrapes resume, and one with no cause or namespace reads well
    interval: 1m
    input_series:
      - series: 'jobcond_last_failure_age_seconds{kind="Job",namespace="prod",instance="a"}'
        values: 3000 stale _x20 4320+60x5
      - series: 'jobcond_last_failure_age_seconds{kind="Operation",instance="a"}'
        values: _x22 0+60x5
    alert_rule_test:
      - eval_time: 23m
        alertname: JobcondWorkloadFailed
        exp_alerts:
          - exp_labels: {kind: Operation, severity: warning}
            exp_annotations:
              summary: Some Operation has failed
              description: 'Run: jobcond why -A --state failed'

  - name: a stuck workload alerts after 15 minutes, whichever Pod tells of it, until it clears
    interval: 1m
    input_series:
      - series: 'jobcond_oldest_stuck_age_seconds{kind="Job",namespace="prod",cause="Unschedulable",instance="a"}'
        values: 0+60x9 stale
      - series: 'jobcond_oldest_stuck_age_seconds{kind="Job",namespace="prod",cause="Unschedulable",instance="b"}'
        values: _x12 720+60x7 stale
    alert_rule_test:
      - {eval_time: 15m, alertname: JobcondWorkloadStuck}
      - eval_time: 16m
        alertname: JobcondWorkloadStuck
        exp_alerts:
          - exp_labels: {kind: Job, namespace: prod, cause: Unschedulable, severity: warning}
            exp_annotations:
              summary: 'Some Job in prod has been stuck for 16m 0s: Unschedulable'
              description: 'Run: jobcond why -n prod --state stuck'
      - {eval_time: 20m, alertname: JobcondWorkloadStuck}

  - name: lasting gaps in what is seen alert, and a restart of the API server does not
    interval: 1m
    input_series:
      - {series: 'jobcond_type_current{kind="Event",instance="a"}', values: 1 0x20}
      - {series: 'jobcond_type_current{kind="Pod",instance="a"}', values: 1x8 0x3 1x10}
      - {series: 'jobcond_unjudged_objects{kind="Render",namespace="prod",instance="a"}', values: 2x20}
    alert_rule_test:
      - eval_time: 12m
        alertname: JobcondTypeNotCurrent
        exp_alerts:
          - exp_labels: {kind: Event, severity: warning}
            exp_annotations:
              summary: jobcond can't follow the kind Event, so it may miss failures or their causes
      - {eval_time: 14m, alertname: JobcondObjectsUnjudged}
      - eval_time: 15m
        alertname: JobcondObjectsUnjudged
        exp_alerts:
          - exp_labels: {kind: Render, namespace: prod, severity: info}
            exp_annotations:
              summary: jobcond has no verdict on 2 of the kind Render in prod

  - name: one replica of two is down, then well, then unready, and at last both are gone
    interval: 1m
    input_series:
      - {series: 'jobcond_ready{job="jobcond",instance="a"}', values: 1x59 stale}
      - {series: 'jobcond_ready{job="jobcond",instance="b"}', values: _x15 1x14 0x14 1x14 stale}
      - {series: 'up{job="jobcond",instance="b"}', values: 0x14 1x44 stale}
    alert_rule_test:
      - {eval_time: 9m, alertname: JobcondDown}
      - eval_time: 10m
        alertname: JobcondDown
        exp_alerts: &down
          - exp_labels: {severity: warning}
            exp_annotations:
              summary: A jobcond is not ready or can't be scraped, so its other alerts are silent
      - {eval_time: 29m, alertname: JobcondDown}
      - {eval_time: 40m, alertname: JobcondDown, exp_alerts: *down}
      - {eval_time: 59m, alertname: JobcondDown}
      - {eval_time: 70m, alertname: JobcondDown, exp_alerts: *down}

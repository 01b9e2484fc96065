# Alerts on the metrics of `jobcond watch`. `without (instance, pod)` keeps an alert the same one when
# the Pod is replaced, and keeps the labels of `--metrics-label` to route by.
groups:
  - name: jobcond
    rules:
      # `increase(jobcond_endings_total[15m])` would miss the first failure of a new series.
      - alert: JobcondWorkloadFailed
        expr: min without (instance, pod) (jobcond_last_failure_age_seconds) < 15 * 60
        labels:
          severity: warning
        annotations:
          summary: >-
            Some {{ $labels.kind }}{{ with $labels.namespace }} in {{ . }}{{ end }} has
            failed{{ with $labels.cause }}: {{ . }}{{ end }}
          description: 'Run: jobcond why {{ with $labels.namespace }}-n {{ . }}{{ else }}-A{{ end }} --state failed'

      - alert: JobcondWorkloadStuck
        expr: max without (instance, pod) (jobcond_oldest_stuck_age_seconds) > 15 * 60
        labels:
          severity: warning
        annotations:
          summary: >-
            Some {{ $labels.kind }}{{ with $labels.namespace }} in {{ . }}{{ end }} has been stuck for
            {{ humanizeDuration $value }}: {{ $labels.cause }}
          description: 'Run: jobcond why {{ with $labels.namespace }}-n {{ . }}{{ else }}-A{{ end }} --state stuck'

      - alert: JobcondObjectsUnjudged
        expr: sum without (instance, pod) (jobcond_unjudged_objects) > 0
        for: 15m
        labels:
          severity: info
        annotations:
          summary: >-
            jobcond has no verdict on {{ $value }} of the kind
            {{ $labels.kind }}{{ with $labels.namespace }} in {{ . }}{{ end }}

      - alert: JobcondTypeNotCurrent
        expr: min without (instance, pod) (jobcond_type_current) == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: jobcond can't follow the kind {{ $labels.kind }}, so it may miss failures or their causes

      - alert: JobcondDown
        expr: count(jobcond_ready == 0 or up{job="jobcond"} == 0 or absent(jobcond_ready)) > 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A jobcond is not ready or can't be scraped, so its other alerts are silent

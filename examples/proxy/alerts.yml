# Prometheus alerts for `guard serve`, scraped under the job name "guard". The thresholds are starting points for the
# `balanced` policy. After an edit, run: promtool test rules alerts.test.yml
groups:
  - name: guard
    rules:
      - alert: GuardDown
        expr: up{job="guard"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer. Read its log, check for an out-of-memory kill, and restart it."

      # With service discovery, a copy that has gone leaves no `up` behind.
      - alert: GuardMissing
        expr: absent(up{job="guard"})
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: No proxy is scraped. Start one, or name its scrape job "guard".

      # Each share also needs 20 events in its window, so that one bad request on a quiet night wakes nobody.
      # `assess_fraction` under 1 leaves answers unassessed on purpose: raise the threshold by that share.
      - alert: GuardUnassessed
        expr: |
          sum by (deployment) (increase(guard_verdicts_total{status="unassessed"}[10m]))
            / (sum by (deployment) (increase(guard_verdicts_total[10m])) >= 20) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: >-
            {{ $value | humanizePercentage }} of the answers of {{ $labels.deployment }} are not checked.
            Look in the log for a judge that cannot load or samples that fail.

      - alert: GuardDegraded
        expr: |
          sum by (deployment) (increase(guard_verdicts_total{status="degraded"}[10m]))
            / (sum by (deployment) (increase(guard_verdicts_total[10m])) >= 20) > 0.2
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $value | humanizePercentage }} of the verdicts of {{ $labels.deployment }} lack some evidence.
            Check the upstream's rate limits and the callers' max_tokens, or raise sampling.deadline_s.

      - alert: GuardRefusing
        expr: sum by (deployment) (rate(guard_overloaded_total[3m])) > 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.deployment }} refuses requests because the judge is behind. Add copies or a pool of judges."

      # Refusals begin at a third of `deadline_s`, which is 10 s by default.
      - alert: GuardBacklog
        expr: avg_over_time(guard_judge_backlog_seconds[5m]) > 5
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $value | humanizeDuration }} of work waits for the judge of {{ $labels.instance }}.
            Add copies or cores before it refuses requests.

      - alert: GuardPolicyBroken
        expr: max by (deployment) (guard_policy_broken) == 1
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: >-
            An edit to the policy or profile of {{ $labels.deployment }} was not loaded.
            Fix what policy_not_reloaded names in the log before a restart loses the last good version.

      - alert: GuardServerErrors
        expr: |
          sum by (job) (increase(guard_requests_total{code=~"5.."}[10m]))
            / (sum by (job) (increase(guard_requests_total[10m])) >= 20) > 0.05
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: >-
            {{ $value | humanizePercentage }} of requests end in a 5xx.
            Read the error of the log's request lines, which tells the upstream's faults from overload.

      # Under `observe` the action is always forward, and `would` has the decision. An answer that would only get a
      # caveat, or have sentences marked or removed, still goes out, so it does not count.
      - record: deployment:guard_withheld:ratio_rate30m
        expr: |
          (
            sum by (deployment) (
              increase(guard_verdicts_total{action=~"abstain|clarify"}[30m])
                or increase(guard_verdicts_total{would=~"abstain|clarify"}[30m])
            )
              or 0 * sum by (deployment) (increase(guard_verdicts_total[30m]))
          ) / (sum by (deployment) (increase(guard_verdicts_total[30m])) >= 20)

      # Twice the share of the day before, and ten points more.
      - alert: GuardWithholdingJumped
        expr: |
          deployment:guard_withheld:ratio_rate30m
            > 2 * avg_over_time(deployment:guard_withheld:ratio_rate30m[1d] offset 1h)
          and deployment:guard_withheld:ratio_rate30m
            > 0.1 + avg_over_time(deployment:guard_withheld:ratio_rate30m[1d] offset 1h)
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: >-
            {{ $labels.deployment }} withholds, or would withhold, over twice its usual share of answers.
            Look for a change of model, prompt, documents or policy.

      - alert: GuardSlow
        expr: |
          histogram_quantile(0.95, sum by (deployment, le) (rate(guard_added_seconds_bucket[10m]))) > 10
            and sum by (deployment) (increase(guard_added_seconds_count[10m])) >= 20
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: >-
            The guard adds over 10 s to one answer in twenty of {{ $labels.deployment }}.
            If the judge has a backlog, add copies; otherwise lower sampling.max_samples or sampling.deadline_s.

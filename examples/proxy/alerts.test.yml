# promtool test rules alerts.test.yml
# Beside each series that must fire stand those that must not.
rule_files: [alerts.yml]
tests:
  - name: a copy that stays down, and one that only restarts
    interval: 1m
    input_series:
      - {series: 'up{job="guard", instance="a"}', values: 1 0x10}
      - {series: 'up{job="guard", instance="restarted"}', values: 1 1 1 1 0 0 1x5}
      - {series: 'up{job="other", instance="b"}', values: 0x10}
    alert_rule_test:
      - {alertname: GuardMissing, eval_time: 10m}
      - alertname: GuardDown
        eval_time: 5m
        exp_alerts:
          - exp_labels: {severity: critical, job: guard, instance: a}
            exp_annotations:
              summary: a does not answer. Read its log, check for an out-of-memory kill, and restart it.

  - name: no copy at all
    interval: 1m
    input_series:
      - {series: 'up{job="other"}', values: 1x10}
    alert_rule_test:
      - alertname: GuardMissing
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: critical, job: guard}
            exp_annotations:
              summary: No proxy is scraped. Start one, or name its scrape job "guard".

  - name: verdicts without their evidence
    interval: 1m
    input_series:
      - {series: 'guard_verdicts_total{deployment="support", status="ok"}', values: 0+60x30}
      - {series: 'guard_verdicts_total{deployment="support", status="unassessed"}', values: 0+10x30}
      - {series: 'guard_verdicts_total{deployment="support", status="degraded"}', values: 0+30x30}
      - {series: 'guard_verdicts_total{deployment="sound", status="ok"}', values: 0+81x30}
      - {series: 'guard_verdicts_total{deployment="sound", status="unassessed"}', values: 0+4x30}
      - {series: 'guard_verdicts_total{deployment="sound", status="degraded"}', values: 0+15x30}
      - {series: 'guard_verdicts_total{deployment="quiet", status="unassessed"}', values: 0+0.5x30}
      - {series: 'guard_verdicts_total{deployment="quiet", status="degraded"}', values: 0+0.5x30}
    alert_rule_test:
      - alertname: GuardUnassessed
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: critical, deployment: support}
            exp_annotations:
              summary: >-
                10% of the answers of support are not checked.
                Look in the log for a judge that cannot load or samples that fail.
      - alertname: GuardDegraded
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, deployment: support}
            exp_annotations:
              summary: >-
                30% of the verdicts of support lack some evidence.
                Check the upstream's rate limits and the callers' max_tokens, or raise sampling.deadline_s.

  - name: lasting overload, and a single burst
    interval: 1m
    input_series:
      - {series: 'guard_overloaded_total{deployment="support"}', values: 1+3x15}
      - {series: 'guard_overloaded_total{deployment="burst"}', values: 1x11 50x3}
      - {series: 'guard_judge_backlog_seconds{instance="a"}', values: 8x15}
      - {series: 'guard_judge_backlog_seconds{instance="burst"}', values: 0x11 12 0x2}
    alert_rule_test:
      - alertname: GuardRefusing
        eval_time: 13m
        exp_alerts:
          - exp_labels: {severity: critical, deployment: support}
            exp_annotations:
              summary: support refuses requests because the judge is behind. Add copies or a pool of judges.
      - alertname: GuardBacklog
        eval_time: 13m
        exp_alerts:
          - exp_labels: {severity: warning, instance: a}
            exp_annotations:
              summary: 8s of work waits for the judge of a. Add copies or cores before it refuses requests.

  - name: a broken policy on one copy, and one that was mended
    interval: 1m
    input_series:
      - {series: 'guard_policy_broken{deployment="support", instance="a"}', values: 1x10}
      - {series: 'guard_policy_broken{deployment="support", instance="b"}', values: 0x10}
      - {series: 'guard_policy_broken{deployment="mended", instance="a"}', values: 1x5 0x4}
    alert_rule_test:
      - alertname: GuardPolicyBroken
        eval_time: 10m
        exp_alerts:
          - exp_labels: {severity: warning, deployment: support}
            exp_annotations:
              summary: >-
                An edit to the policy or profile of support was not loaded.
                Fix what policy_not_reloaded names in the log before a restart loses the last good version.

  - name: the server's errors, and not the callers'
    interval: 1m
    input_series:
      - {series: 'guard_requests_total{job="guard", code="200"}', values: 0+60x50}
      - {series: 'guard_requests_total{job="guard", code="499"}', values: 0+30x50}
      - {series: 'guard_requests_total{job="guard", code="502"}', values: 0x20 10+10x29}
    alert_rule_test:
      - {alertname: GuardServerErrors, eval_time: 20m}
      - alertname: GuardServerErrors
        eval_time: 45m
        exp_alerts:
          - exp_labels: {severity: critical, job: guard}
            exp_annotations:
              summary: >-
                10% of requests end in a 5xx.
                Read the error of the log's request lines, which tells the upstream's faults from overload.

  - name: withholding jumps after three hours
    interval: 1m
    input_series:
      - {series: 'guard_verdicts_total{deployment="support", action="forward"}', values: 0+20x240}
      - {series: 'guard_verdicts_total{deployment="support", action="abstain"}', values: 0+1x180 190+10x59}
      # It had withheld nothing before, so the series is new.
      - {series: 'guard_verdicts_total{deployment="lab", action="forward", would="forward"}', values: 0+20x240}
      - {series: 'guard_verdicts_total{deployment="lab", action="forward", would="clarify"}', values: _x180 10+10x60}
      - {series: 'guard_verdicts_total{deployment="edits", action="forward", would="forward"}', values: 0+20x240}
      - {series: 'guard_verdicts_total{deployment="edits", action="forward", would="caveat"}', values: _x180 10+10x60}
      - {series: 'guard_verdicts_total{deployment="edits", action="forward", would="mark"}', values: _x180 10+10x60}
      - {series: 'guard_verdicts_total{deployment="edits", action="forward", would="remove"}', values: _x180 10+10x60}
      - {series: 'guard_verdicts_total{deployment="strict", action="forward"}', values: 0+20x240}
      - {series: 'guard_verdicts_total{deployment="strict", action="abstain"}', values: 0+10x180 1820+20x59}
      - {series: 'guard_verdicts_total{deployment="rare", action="forward"}', values: 0+100x240}
      - {series: 'guard_verdicts_total{deployment="rare", action="abstain"}', values: 0+1x180 185+5x59}
    alert_rule_test:
      - {alertname: GuardWithholdingJumped, eval_time: 3h}
      - alertname: GuardWithholdingJumped
        eval_time: 4h
        exp_alerts:
          - exp_labels: {severity: warning, deployment: support}
            exp_annotations:
              summary: >-
                support withholds, or would withhold, over twice its usual share of answers.
                Look for a change of model, prompt, documents or policy.
          - exp_labels: {severity: warning, deployment: lab}
            exp_annotations:
              summary: >-
                lab withholds, or would withhold, over twice its usual share of answers.
                Look for a change of model, prompt, documents or policy.

  - name: slow verdicts
    interval: 1m
    input_series:
      - {series: 'guard_added_seconds_bucket{deployment="support", le="10.0"}', values: 0+90x30}
      - {series: 'guard_added_seconds_bucket{deployment="support", le="30.0"}', values: 0+100x30}
      - {series: 'guard_added_seconds_bucket{deployment="support", le="+Inf"}', values: 0+100x30}
      - {series: 'guard_added_seconds_count{deployment="support"}', values: 0+100x30}
      - {series: 'guard_added_seconds_bucket{deployment="quick", le="10.0"}', values: 0+98x30}
      - {series: 'guard_added_seconds_bucket{deployment="quick", le="30.0"}', values: 0+100x30}
      - {series: 'guard_added_seconds_bucket{deployment="quick", le="+Inf"}', values: 0+100x30}
      - {series: 'guard_added_seconds_count{deployment="quick"}', values: 0+100x30}
    alert_rule_test:
      - alertname: GuardSlow
        eval_time: 30m
        exp_alerts:
          - exp_labels: {severity: warning, deployment: support}
            exp_annotations:
              summary: >-
                The guard adds over 10 s to one answer in twenty of support.
                If the judge has a backlog, add copies; otherwise lower sampling.max_samples or sampling.deadline_s.

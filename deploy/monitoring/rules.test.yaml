# promtool test rules deploy/monitoring/rules.test.yaml
rule_files: [rules.yaml]
tests:
  - name: two replicas
    interval: 1m
    input_series:
      - series: skewscope_info{pod="a", public_url="https://skewscope.example.com"}
        values: 1x40
      - series: skewscope_info{pod="b", public_url="https://skewscope.example.com"}
        values: 1x40
      - series: skewscope_open_findings{pod="a", check="version-skew", severity="critical", cluster_key="1", kind="live"}
        values: 2x40
      - series: skewscope_open_findings{pod="b", check="version-skew", severity="critical", cluster_key="1", kind="live"}
        values: 2x40
      - series: skewscope_open_findings{pod="a", check="version-skew", severity="critical", cluster_key="2", kind="upload"}
        values: 1x40
      - series: skewscope_open_findings{pod="a", check="mcs-hash-stale", severity="warning", cluster_key="1", kind="live"}
        values: 1x40
      - series: skewscope_pull_failures{pod="a", source="failing"}
        values: 3x40
      - series: skewscope_pull_failures{pod="a", source="overdue"}
        values: 0x40
      - series: skewscope_pull_overdue{pod="a", source="overdue"}
        values: 1x40
      - series: skewscope_pull_failures{pod="a", source="failed-once"}
        values: 1x40
      - series: skewscope_unsent_announcements{pod="a"}
        values: 4x40
    alert_rule_test:
      - eval_time: 10m
        alertname: SkewscopeCriticalFindings
        exp_alerts:
          - exp_labels:
              { check: version-skew, severity: critical, public_url: "https://skewscope.example.com" }
            exp_annotations:
              summary: "Clusters with a critical version-skew finding: 1"
              dashboard_url: https://skewscope.example.com/?kind=live&severity=critical&check=version-skew
              runbook_url: https://skewscope.example.com/docs/checks/version-skew
      - eval_time: 10m
        alertname: SkewscopeSourceStale
        exp_alerts:
          - exp_labels: { source: failing, severity: warning, public_url: "https://skewscope.example.com" }
            exp_annotations:
              summary: failing is not being pulled, so its findings may be out of date
              dashboard_url: https://skewscope.example.com/sources
          - exp_labels: { source: overdue, severity: warning, public_url: "https://skewscope.example.com" }
            exp_annotations:
              summary: overdue is not being pulled, so its findings may be out of date
              dashboard_url: https://skewscope.example.com/sources
      - eval_time: 35m
        alertname: SkewscopeWebhookFailing
        exp_alerts:
          - exp_labels: { severity: warning, public_url: "https://skewscope.example.com" }
            exp_annotations:
              summary: "Critical findings that could not be announced: 4"
              dashboard_url: https://skewscope.example.com/?kind=live&severity=critical
      - eval_time: 35m
        alertname: SkewscopeDown
      - eval_time: 60m
        alertname: SkewscopeDown
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Skewscope or its store is down, or its scrape token is refused, so its other alerts cannot fire

  - name: acknowledged findings
    interval: 1m
    input_series:
      - series: skewscope_info{pod="a", public_url="https://skewscope.example.com"}
        values: 1x40
      # One of two is acknowledged.
      - series: skewscope_open_findings{pod="a", check="version-skew", severity="critical", cluster_key="1", kind="live"}
        values: 2x40
      - series: skewscope_acknowledged_findings{pod="a", check="version-skew", severity="critical", cluster_key="1", kind="live"}
        values: 1x40
      # Its only one is, for 20 minutes.
      - series: skewscope_open_findings{pod="a", check="version-skew", severity="critical", cluster_key="2", kind="live"}
        values: 1x40
      - series: skewscope_acknowledged_findings{pod="a", check="version-skew", severity="critical", cluster_key="2", kind="live"}
        values: 1x20 stale
      - series: skewscope_open_findings{pod="a", check="drain-blocked", severity="critical", cluster_key="2", kind="live"}
        values: 1x40
      - series: skewscope_acknowledged_findings{pod="a", check="drain-blocked", severity="critical", cluster_key="2", kind="live"}
        values: 1x40
    alert_rule_test:
      - eval_time: 10m
        alertname: SkewscopeCriticalFindings
        exp_alerts:
          - exp_labels:
              &skew { check: version-skew, severity: critical, public_url: "https://skewscope.example.com" }
            exp_annotations:
              summary: "Clusters with a critical version-skew finding: 1"
              dashboard_url: https://skewscope.example.com/?kind=live&severity=critical&check=version-skew
              runbook_url: https://skewscope.example.com/docs/checks/version-skew
      - eval_time: 30m
        alertname: SkewscopeCriticalFindings
        exp_alerts:
          - exp_labels: *skew
            exp_annotations:
              summary: "Clusters with a critical version-skew finding: 2"
              dashboard_url: https://skewscope.example.com/?kind=live&severity=critical&check=version-skew
              runbook_url: https://skewscope.example.com/docs/checks/version-skew

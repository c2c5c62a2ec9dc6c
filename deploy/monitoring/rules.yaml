# Sample Prometheus rules: see docs/monitoring.md.
# Every replica reports the same figures, hence `max`. The join with skewscope_info gives the links their --public-url.
groups:
  - name: skewscope
    rules:
      # By check and not by cluster, so that one bad rollout is one alert.
      # A cluster is left out while all of its critical findings of that check are acknowledged.
      - alert: SkewscopeCriticalFindings
        expr: |
          count by (check) (max by (check, cluster_key) (
            skewscope_open_findings{severity="critical", kind="live"}
            unless skewscope_open_findings == skewscope_acknowledged_findings
          ))
          * on () group_left (public_url) topk(1, max by (public_url) (skewscope_info))
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: "Clusters with a critical {{ $labels.check }} finding: {{ $value }}"
          dashboard_url: "{{ $labels.public_url }}/?kind=live&severity=critical&check={{ $labels.check }}"
          runbook_url: "{{ $labels.public_url }}/docs/checks/{{ $labels.check }}"

      - alert: SkewscopeSourceStale
        expr: |
          max by (source) (skewscope_pull_failures >= 3 or skewscope_pull_overdue > 0)
          * on () group_left (public_url) topk(1, max by (public_url) (skewscope_info))
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.source }} is not being pulled, so its findings may be out of date"
          dashboard_url: "{{ $labels.public_url }}/sources"

      - alert: SkewscopeWebhookFailing
        expr: |
          (max(skewscope_unsent_announcements) > 0)
          * on () group_left (public_url) topk(1, max by (public_url) (skewscope_info))
        for: 30m
        labels:
          severity: warning
        annotations:
          summary: "Critical findings that could not be announced: {{ $value }}"
          dashboard_url: "{{ $labels.public_url }}/?kind=live&severity=critical"

      - alert: SkewscopeDown
        expr: absent(skewscope_info)
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Skewscope or its store is down, or its scrape token is refused, so its other alerts cannot fire

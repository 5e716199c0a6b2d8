# Whether gpugraph itself can be trusted. While it cannot, the other alerts neither begin nor end.
groups:
  - name: gpugraph-gateway
    rules:
      # 1 for a cluster on which some replica is current, and 0 for any other that was scraped in the last 6 hours.
      # A replica that starts in an outage does not know the cluster's UID, so one that is remembered takes its place.
      # A cluster that is current under another name has been renamed.
      - record: gpu_cluster:gpugraph_issues_current:max
        expr: |
          max by (gpu_cluster, gpu_cluster_uid) (gpugraph_gauges_current{gauges="issues"} == 1)
          or
          0 * (
            (
              max by (gpu_cluster, gpu_cluster_uid) (last_over_time(gpugraph_gauges_current{gauges="issues", gpu_cluster_uid!=""}[6h]))
              or ignoring (gpu_cluster_uid)
              max by (gpu_cluster, gpu_cluster_uid) (last_over_time(gpugraph_gauges_current{gauges="issues"}[6h]))
            )
            unless on (gpu_cluster_uid) gpugraph_gauges_current{gauges="issues", gpu_cluster_uid!=""} == 1
            unless on (gpu_cluster) gpugraph_gauges_current{gauges="issues", gpu_cluster_uid=""} == 1
          )

      - alert: GpugraphAbsent
        expr: absent(gpugraph_gauges_current)
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: Prometheus scrapes no gpugraph gateway, so new GPU faults go unseen.
          action: Check the gateway's pods, that its metrics are on, and that metrics.allowFrom admits Prometheus.

      # It does not begin while the alert above fires, so that a lost gateway notifies once. If it has begun, it goes on.
      - alert: GpugraphClusterStale
        expr: |
          gpu_cluster:gpugraph_issues_current:max == 0
          unless on (gpu_cluster) gpugraph_cluster_state{state="SNAPSHOT"} == 1
          unless (
            gpu_cluster:gpugraph_issues_current:max
            and on () ALERTS{alertname="GpugraphAbsent", alertstate="firing"}
            unless on (gpu_cluster, gpu_cluster_uid) ALERTS{alertname="GpugraphClusterStale", alertstate="firing"}
          )
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: 'No replica of gpugraph is current on {{ $labels.gpu_cluster }}, so new GPU faults go unseen.'
          action: >-
            Check that the gateway runs and is scraped. Its log names the resource that it cannot read, and why.
            If the cluster was removed on purpose, silence this alert. It ends 6 hours after the cluster was last scraped.

      # The stale replica may not know the cluster's UID, so this goes by the name alone.
      - alert: GpugraphReplicaStale
        expr: |
          min by (gpu_cluster) (gpugraph_cluster_state{state="LIVE"}) == 0
          and
          max by (gpu_cluster) (gpugraph_cluster_state{state="LIVE"}) == 1
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'A replica of gpugraph is not current on {{ $labels.gpu_cluster }}, though another is.'
          action: Find it by gpugraph_cluster_state. Its log says why. If it is behind, give it more CPU.

      - alert: GpugraphFeatureStale
        expr: max by (gpu_cluster, gpu_cluster_uid, feature) (max_over_time(gpugraph_feature_stale{feature!="card errors"}[2m]))
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: 'What gpugraph knows of {{ $labels.feature }} in {{ $labels.gpu_cluster }} is stale.'
          action: The gateway's log names the resource that it cannot read. Alerts that need it are silent meanwhile.

      - alert: GpugraphExportersUnreadable
        expr: max by (gpu_cluster, gpu_cluster_uid) (max_over_time(gpugraph_feature_stale{feature="card errors"}[2m]))
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "gpugraph cannot read the GPU exporters' errors in {{ $labels.gpu_cluster }}, so XIDs go unseen."
          action: The dashboard's Health page gives the cause. Check the exporters' pods, and the gateway's way to Prometheus.

      - alert: GpugraphOverloaded
        expr: sum by (namespace, job) (rate(gpugraph_refusals_total{code="OVERLOADED"}[5m])) > 0.1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: 'gpugraph refuses {{ $value | printf "%.1f" }} requests a second for want of time.'
          action: Add a replica, or give each more CPU.

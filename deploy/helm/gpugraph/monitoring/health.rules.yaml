# What is wrong with GPU nodes. It needs gateway.rules.yaml.
#
# An alert is labelled only with its cluster and node, so it notifies once, whichever replica reports it and however the
# trouble is described meanwhile. One that fires reads itself back from ALERTS while its end could not be seen,
# and for 150 s more, in which a replica that has just started reads the exporters.
groups:
  - name: gpugraph-health
    rules:
      # Present while a fault could vanish from the gauges without having ended: the cluster is stale, or more nodes have
      # faults than are named, or the exporters have become unreadable and their own alert may not have fired yet.
      - record: gpu_cluster:gpugraph_faults_hidden:group
        expr: |
          group by (gpu_cluster, gpu_cluster_uid) (
            gpu_cluster:gpugraph_issues_current:max == 0
            or
            gpugraph_node_issues{severity="FAULT", gpu_node="(other)"}
            or
            (
              gpugraph_feature_stale{feature="card errors"}
              unless on (gpu_cluster, gpu_cluster_uid) gpugraph_feature_stale{feature="card errors"} offset 15m
            )
          )

      # The two minutes span a restart or a failed scrape. A replica that does not know the cluster's UID adds no twin.
      - record: gpu_node:gpugraph_node_issues:max2m
        expr: |
          max by (gpu_cluster, gpu_cluster_uid, gpu_node, severity) (max_over_time(gpugraph_node_issues{gpu_cluster_uid!=""}[2m]))
          or ignoring (gpu_cluster_uid)
          max by (gpu_cluster, gpu_cluster_uid, gpu_node, severity) (max_over_time(gpugraph_node_issues[2m]))

      - alert: GpuFaultStillSchedulable
        expr: |
          group by (gpu_cluster, gpu_cluster_uid, gpu_node) (
            gpu_node:gpugraph_node_issues:max2m{severity="FAULT"}
              and on (gpu_cluster, gpu_cluster_uid, gpu_node, severity) max_over_time(gpugraph_node_schedulable_issues[2m]) > 0
            or
            ALERTS{alertname="GpuFaultStillSchedulable", alertstate="firing"}
              and on (gpu_cluster, gpu_cluster_uid) max_over_time(gpu_cluster:gpugraph_faults_hidden:group[150s])
          )
        for: 4m
        labels: { severity: critical }
        annotations:
          summary: 'New jobs can still land on a faulty GPU on {{ $labels.gpu_node }} in {{ $labels.gpu_cluster }}.'
          description: &fault >-
            {{- $node := printf "{gpu_cluster=%q, gpu_cluster_uid=%q, gpu_node=%q, severity='FAULT'}" $labels.gpu_cluster $labels.gpu_cluster_uid $labels.gpu_node -}}
            {{- with printf "last_over_time(gpugraph_node_issue_info%s[2m])" $node | query -}}
            {{ . | first | label "kind" }}{{ with . | first | label "code" }}, code {{ . }}{{ end }}. {{ end -}}
            {{- with printf "max(max_over_time(gpugraph_node_issue_cards%s[2m]))" $node | query }}Cards: {{ . | first | value }}. {{ end -}}
            {{- with printf "max(max_over_time(gpugraph_node_issue_jobs%s[2m]))" $node | query }}Jobs hit: {{ . | first | value }}.
            {{- else }}Its present state is not known.{{ end -}}
          action: Cordon the node, or under HAMi or DRA the card. That ends this alert, and GpuNodeFault then asks for the repair.

      # It does not begin while the alert above fires, so that a fault notifies once. If it has begun, it goes on.
      - alert: GpuNodeFault
        expr: |
          group by (gpu_cluster, gpu_cluster_uid, gpu_node) (
            gpu_node:gpugraph_node_issues:max2m{severity="FAULT"}
              unless on (gpu_cluster, gpu_cluster_uid, gpu_node) (
                ALERTS{alertname="GpuFaultStillSchedulable", alertstate="firing"}
                unless on (gpu_cluster, gpu_cluster_uid, gpu_node) ALERTS{alertname="GpuNodeFault", alertstate="firing"}
              )
            or
            ALERTS{alertname="GpuNodeFault", alertstate="firing"}
              and on (gpu_cluster, gpu_cluster_uid) max_over_time(gpu_cluster:gpugraph_faults_hidden:group[150s])
          )
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: 'GPU fault on {{ $labels.gpu_node }} in {{ $labels.gpu_cluster }}.'
          description: *fault
          action: Run `gpugraph top issues`, or open the Health page, for the cause, the jobs hit and the advice.

      # A tenth of the nodes, but no fewer than 3 and no more than 100.
      - alert: GpuNodesDown
        expr: |
          group by (gpu_cluster, gpu_cluster_uid) (
            max by (gpu_cluster, gpu_cluster_uid) (max_over_time(gpugraph_health_nodes{severity="FAULT"}[2m]))
              >= clamp(
                sum by (gpu_cluster, gpu_cluster_uid) (
                  max by (gpu_cluster, gpu_cluster_uid, state) (last_over_time(gpugraph_capacity_nodes[2m]))
                ) / 10, 3, 100)
            or
            ALERTS{alertname="GpuNodesDown", alertstate="firing"}
              and on (gpu_cluster, gpu_cluster_uid) max_over_time(gpu_cluster:gpugraph_faults_hidden:group[150s])
          )
        for: 4m
        labels: { severity: critical }
        annotations:
          summary: 'Many GPU nodes in {{ $labels.gpu_cluster }} have faults at once.'
          action: Look for what they share, such as a rack, a zone or a driver's rollout, before repairing any one.

      - alert: GpuNodeWarning
        expr: |
          group by (gpu_cluster, gpu_cluster_uid, gpu_node) (
            gpu_node:gpugraph_node_issues:max2m{severity="WARNING"}
            or
            ALERTS{alertname="GpuNodeWarning", alertstate="firing"}
              and on (gpu_cluster, gpu_cluster_uid) max_over_time(gpu_cluster:gpugraph_faults_hidden:group[150s])
          )
        for: 2h
        labels: { severity: info }
        annotations:
          summary: '{{ $labels.gpu_node }} in {{ $labels.gpu_cluster }} has had a GPU warning for over 2 hours.'
          action: Run `gpugraph top issues` for the advice, and plan a drain if it asks for a reset.

      - alert: GpuMaintenanceOverdue
        expr: |
          group by (gpu_cluster, gpu_cluster_uid, gpu_node) (
            gpu_node:gpugraph_node_issues:max2m{severity="PLANNED"}
              unless on (gpu_cluster, gpu_cluster_uid, gpu_node, severity)
              max_over_time(gpugraph_node_notice_issues[2m]) == max_over_time(gpugraph_node_issues[2m])
            or
            ALERTS{alertname="GpuMaintenanceOverdue", alertstate="firing"}
              and on (gpu_cluster, gpu_cluster_uid) max_over_time(gpu_cluster:gpugraph_faults_hidden:group[150s])
          )
        for: 4h
        labels: { severity: warning }
        annotations:
          summary: 'Planned work on {{ $labels.gpu_node }} in {{ $labels.gpu_cluster }} has lasted over 4 hours.'
          action: Run `gpugraph top issues` for the step that it is at. A job or a disruption budget may hold up its drain.

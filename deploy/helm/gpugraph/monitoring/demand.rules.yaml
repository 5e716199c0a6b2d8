# Work that waits. The two minutes span a restart or a failed scrape, and `max by` counts replicas once.
groups:
  - name: gpugraph-demand
    rules:
      # Jobs that wait for quota are left out, since a quota is meant to hold them back.
      - alert: GpuJobsWaitBesideEmptyCards
        expr: |
          max by (gpu_cluster, gpu_cluster_uid) (max_over_time(gpugraph_demand_longest_wait_seconds{state=~"PENDING|PARTIAL"}[2m])) > 3600
          and
          sum by (gpu_cluster, gpu_cluster_uid) (
            max by (gpu_cluster, gpu_cluster_uid, gpu_vendor, gpu_family) (last_over_time(gpugraph_capacity_empty_cards[2m]))
          )
          >=
          sum by (gpu_cluster, gpu_cluster_uid) (
            max by (gpu_cluster, gpu_cluster_uid, state) (last_over_time(gpugraph_demand_waiting_cards{state=~"PENDING|PARTIAL"}[2m])) > 0
          )
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: 'A job in {{ $labels.gpu_cluster }} has waited {{ $value | humanizeDuration }} for a node, though enough cards are empty for all that wait.'
          action: Run `gpugraph top jobs`, and read why it waits. The empty cards may be scattered, tainted or of another kind.

      # Some resource that the queue uses has less left, in all its flavors, than the line asks for.
      - alert: GpuQueueAtQuota
        expr: |
          max by (gpu_cluster, gpu_cluster_uid, kind, gpu_namespace, gpu_queue) (last_over_time(gpugraph_queue_waiting_cards{level="LEAF"}[2m]))
          >
          min without (resource) (
            sum without (flavor) (
              max by (gpu_cluster, gpu_cluster_uid, kind, gpu_namespace, gpu_queue, resource, flavor) (
                last_over_time(gpugraph_queue_quota_available{level="LEAF"}[2m])
              )
            )
            and on (gpu_cluster, gpu_cluster_uid, kind, gpu_namespace, gpu_queue, resource)
            last_over_time(gpugraph_queue_quota_used{level="LEAF"}[2m]) > 0
          )
          and on (gpu_cluster, gpu_cluster_uid, kind, gpu_namespace, gpu_queue) max_over_time(gpugraph_queue_active[2m]) == 1
        for: 2h
        labels: { severity: info }
        annotations:
          summary: '{{ $labels.kind }} {{ with $labels.gpu_namespace }}{{ . }}/{{ end }}{{ $labels.gpu_queue }} in {{ $labels.gpu_cluster }} has been at its quota for over 2 hours, and {{ $value }} cards are asked for.'
          action: Look for idle jobs with `gpugraph top idle`, or raise the quota if the cluster has room.

      - alert: GpuQueueStopped
        expr: |
          max by (gpu_cluster, gpu_cluster_uid, kind, gpu_namespace, gpu_queue) (last_over_time(gpugraph_queue_waiting_jobs{level="LEAF"}[2m])) > 0
          and on (gpu_cluster, gpu_cluster_uid, kind, gpu_namespace, gpu_queue) min_over_time(gpugraph_queue_active[2m]) == 0
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: '{{ $labels.kind }} {{ $labels.gpu_queue }} in {{ $labels.gpu_cluster }} admits nothing, and {{ $value }} jobs wait in it.'
          action: Run `gpugraph top queues` for the reason. It may be held, or name a flavor or check that does not exist.

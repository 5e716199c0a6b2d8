# Whether what the gateway says can be trusted. Replicas count once.
groups:
  - name: gpugraph-gateway
    rules:
      - alert: GpugraphClusterStale
        expr: max by (gpu_cluster) (gpugraph_cluster_state{state="LIVE"}) == 0
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: 'No replica of gpugraph is current on {{ $labels.gpu_cluster }}.'
          action: The gateway's log names the resource that it cannot read, and why.

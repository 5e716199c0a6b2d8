# Card-hours, added up hour by hour, so that a month is read from 720 samples of each series and not from 86,400.
# The gateway finds the hours that are here, and reads the rest from the gauges. It relies on every duration below.
groups:
  - name: gpugraph-card-hours
    interval: 1h
    rules:
      # One rule has all of the gauges, so that an hour is recorded whole or not at all. `gpu_gauge` says which.
      #
      # In each of twelve steps of 5 minutes, a replica's scrapes are added up, and divided by the number of scrapes of
      # all replicas. Each replica thus keeps its labels, for matchers to pick by, and their sum counts the cards once.
      # `covered` is the part of the hour that has samples. The ranges are 1 ms short, so that no instant is in two.
      - record: gpugraph:card_hours:sum1h
        expr: |
          sum_over_time(
            (
              (
                label_replace(sum_over_time(gpugraph_allocation_known[299999ms] offset 1ms), "gpu_gauge", "gpugraph_allocation_known", "", "")
                or label_replace(sum_over_time(gpugraph_allocated_cards[299999ms] offset 1ms), "gpu_gauge", "gpugraph_allocated_cards", "", "")
                or label_replace(sum_over_time(gpugraph_measured_cards[299999ms] offset 1ms), "gpu_gauge", "gpugraph_measured_cards", "", "")
                or label_replace(sum_over_time(gpugraph_used_cards[299999ms] offset 1ms), "gpu_gauge", "gpugraph_used_cards", "", "")
                or label_replace(sum_over_time(gpugraph_job_allocated_cards[299999ms] offset 1ms), "gpu_gauge", "gpugraph_job_allocated_cards", "", "")
                or label_replace(sum_over_time(gpugraph_job_measured_cards[299999ms] offset 1ms), "gpu_gauge", "gpugraph_job_measured_cards", "", "")
                or label_replace(sum_over_time(gpugraph_job_used_cards[299999ms] offset 1ms), "gpu_gauge", "gpugraph_job_used_cards", "", "")
              )
              / on (cluster, exported_cluster, gpu_cluster, gpu_cluster_uid) group_left ()
              sum by (cluster, exported_cluster, gpu_cluster, gpu_cluster_uid) (sum_over_time(gpugraph_allocation_known[299999ms] offset 1ms))
              and on (cluster, exported_cluster, gpu_cluster, gpu_cluster_uid) gpugraph_allocation_known offset 1ms
            )[3599999ms:5m] offset 5m
          ) / 12
          or
          label_replace(count_over_time(gpugraph_allocation_known[70m]) ^ 0, "gpu_gauge", "covered", "", "")
          * on (cluster, exported_cluster, gpu_cluster, gpu_cluster_uid) group_left ()
          count_over_time(
            (count by (cluster, exported_cluster, gpu_cluster, gpu_cluster_uid) (gpugraph_allocation_known offset 1ms))[3599999ms:5m] offset 5m
          ) / 12

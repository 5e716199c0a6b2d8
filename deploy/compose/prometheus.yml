global:
  scrape_interval: 15s

rule_files: ['/etc/prometheus/gpugraph/*.rules.yaml']

scrape_configs:
  - job_name: gpugraph
    static_configs:
      - targets: ['gateway:9464']

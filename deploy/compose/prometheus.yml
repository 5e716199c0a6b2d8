global:
  scrape_interval: 15s

scrape_configs:
  - job_name: gpugraph
    static_configs:
      - targets: ['gateway:9464']

# docker compose up                             the demo at http://127.0.0.1:4000, and Prometheus at :9090
# docker compose --profile cluster up cluster   your own cluster at http://127.0.0.1:4002
#
# Each service listens on every address of its container, and is published on the host's loopback alone.

x-locked-down: &locked-down
  read_only: true
  cap_drop: [ALL]
  security_opt: ['no-new-privileges:true']

x-gpugraph: &gpugraph
  <<: *locked-down
  build: .
  init: true

x-ready: &ready
  test: [CMD, node, -e, "fetch('http://127.0.0.1:4000/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
  interval: 10s
  start_period: 1m

services:
  gateway:
    <<: *gpugraph
    command:
      - serve
      - --demo
      - --host=0.0.0.0
      - --port=4000
      - --auth=none
      - --subgraph=cost=http://cost:4001/
      - --prometheus=http://prometheus:9090
      - --metrics-port=9464
      # The name by which Prometheus scrapes it.
      - --allowed-host=gateway
    ports: ['127.0.0.1:4000:4000']
    depends_on: [cost, prometheus]
    healthcheck: *ready

  cost:
    <<: *gpugraph
    entrypoint: [node, examples/cost-subgraph/main.js, '4001', 0.0.0.0]
    ports: ['127.0.0.1:4001:4001']

  prometheus:
    <<: *locked-down
    image: prom/prometheus:v3.5.0
    ports: ['127.0.0.1:9090:9090']
    volumes:
      - ./deploy/compose/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ./deploy/helm/gpugraph/monitoring:/etc/prometheus/gpugraph:ro
      - prometheus:/prometheus

  cluster:
    <<: *gpugraph
    profiles: [cluster]
    command: [serve, --kubeconfig=/kubeconfig, --host=0.0.0.0, --port=4000, --auth=none]
    # The kubeconfig's owner, since nobody else may read it.
    user: '${GPUGRAPH_UID:-1000}'
    environment:
      GPUGRAPH_PROMETHEUS: '${GPUGRAPH_PROMETHEUS:-}'
    ports: ['127.0.0.1:4002:4000']
    volumes:
      - type: bind
        source: '${GPUGRAPH_KUBECONFIG:-~/.kube/config}'
        target: /kubeconfig
        read_only: true
        bind: { create_host_path: false }
    healthcheck: *ready

volumes:
  prometheus:

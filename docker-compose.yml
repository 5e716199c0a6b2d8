# The demo, with simulated data, at http://127.0.0.1:4000
services:
  gateway:
    build: .
    # It listens on every address of the container, and is published on the host's loopback alone.
    command: [serve, --demo, --host, 0.0.0.0, --auth, none]
    ports: ['127.0.0.1:4000:4000']
    read_only: true
    healthcheck:
      test: [CMD, node, -e, "fetch('http://127.0.0.1:4000/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
      interval: 10s

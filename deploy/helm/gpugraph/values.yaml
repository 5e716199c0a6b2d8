image:
  # No image is published. Build one from the Dockerfile, and name it here.
  repository: gpugraph
  # By default, the chart's appVersion.
  tag: ''
  pullPolicy: IfNotPresent
  pullSecrets: []

# What the cluster is called in the graph, in ids and in metrics. Give each a name of its own if they share a store of metrics.
clusterName: in-cluster

replicas: 2
port: 4000

# The gateway's configuration file. The chart sets host, port and auth itself.
config:
  # Time for a load balancer to stop sending to a pod that is going.
  shutdownDelayMs: 5000

# A kubernetes.io/tls Secret, to serve HTTPS from the pods themselves.
tlsSecret: ''

# Single sign-on. The issuer, the client and the claims go under `config.oidc`, whose publicUrl is the ingress's by default.
oidc:
  enabled: false
  # A Secret with the keys cookie-secret and client-secret. Restart the pods after changing it.
  secret: ''
  # The client has no secret, and the Secret has no client-secret.
  publicClient: false
  # A ConfigMap with the key ca.crt, for an issuer whose CA is private.
  caConfigMap: ''

# For files and variables that the configuration refers to, such as a token for Prometheus.
extraEnv: []
extraVolumes: []
extraVolumeMounts: []

# Enough for one cluster of 5,000 nodes and 150,000 pods.
resources:
  requests: { cpu: 100m, memory: 512Mi }
  limits: { memory: 2Gi }
# Set runAsUser, runAsGroup and fsGroup to null where the platform chooses them.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  seccompProfile: { type: RuntimeDefault }
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
priorityClassName: ''

rbac:
  # Reading the objects of Dynamic Resource Allocation. Without it, cards under DRA are left out.
  dra: true
  # Reading Jobs, Deployments, StatefulSets, gangs and namespaces. Without it, a job is known only by its pods.
  jobs: true
  # Reading ResourceQuotas, and the queues of Kueue, Volcano and KAI. Without it, none is listed, and no job has a place in line.
  queues: true
  # Reading PodDisruptionBudgets and DaemonSets. Without it, a drain plan lists them as unchecked.
  drainPlans: true
  # Reading Kueue's and KAI's Topology and Volcano's HyperNodes. Without it, levels come from `config.topologyLevels` or
  # from the clouds' labels.
  topology: true
  # Reading RoleBindings and roles, to find a tenant's namespaces. Without it, each namespace is asked about.
  roleBindings: true

service:
  type: ClusterIP
  port: 80
  annotations: {}

ingress:
  enabled: false
  host: ''
  className: ''
  # Callers send cluster credentials, so give this unless something in front ends TLS.
  tlsSecret: ''
  annotations: {}

# Metrics name every namespace that holds cards, and need no token.
metrics:
  enabled: false
  port: 9464
  # The peers of a NetworkPolicy that may scrape them. An empty list admits every pod.
  allowFrom:
    - namespaceSelector:
        matchLabels: { kubernetes.io/metadata.name: monitoring }

# For the Prometheus Operator. It turns metrics on.
serviceMonitor:
  enabled: false
  interval: 30s
  labels: {}

# The alerting and recording rules in monitoring/, for the Prometheus Operator. They need the metrics to be scraped.
prometheusRule:
  enabled: false
  # Those by which your Prometheus selects its rules.
  labels: {}
  # Added to every alert, for routing.
  alertLabels: {}
  # The names of alerts to leave out.
  disabledAlerts: []

# The dashboard in monitoring/, as a ConfigMap labelled grafana_dashboard: "1", which Grafana's sidecar loads.
grafanaDashboard:
  enabled: false
  labels: {}
  annotations: {}

agent:
  enabled: false
  port: 4100
  # The chart makes a key pair, and keeps it across upgrades. Where it cannot look into the cluster, as under
  # `helm template`, give both of these: a Secret with the private key under agent.key, and the public key as PEM.
  keySecret: ''
  publicKey: ''
  podResourcesFolder: /var/lib/kubelet/pod-resources
  # Such as /run/containerd/containerd.sock. Access to it is root on the node.
  criSocket: ''
  extraArgs: []
  # The peers that may reach the agents besides the gateway, such as a Prometheus.
  allowFrom: []
  resources:
    requests: { cpu: 10m, memory: 128Mi }
    limits: { memory: 512Mi }
  nodeSelector: { kubernetes.io/os: linux }
  tolerations: [{ operator: Exists }]
  affinity: {}
  priorityClassName: ''

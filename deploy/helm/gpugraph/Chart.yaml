apiVersion: v2
name: gpugraph
description: A live GraphQL graph of the GPUs in a Kubernetes cluster.
type: application
version: 0.1.0
appVersion: 0.1.0
kubeVersion: '>=1.27.0-0'

{{- if include "gpugraph.hasMetrics" . }}
{{- $metrics := list $ "metrics" -}}
# A Service of their own, so that publishing the graph does not publish them.
apiVersion: v1
kind: Service
metadata:
  {{- include "gpugraph.metadata" $metrics | nindent 2 }}
spec:
  clusterIP: None
  # The metrics of a gateway that is not ready say why.
  publishNotReadyAddresses: true
  selector:
    {{- include "gpugraph.selector" (list $ "gateway") | nindent 4 }}
  ports:
    - { name: metrics, port: {{ .Values.metrics.port }}, targetPort: metrics }
{{- with .Values.metrics.allowFrom }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "gpugraph.metadata" $metrics | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "gpugraph.selector" (list $ "gateway") | nindent 6 }}
  ingress:
    - ports: [{ port: {{ $.Values.port }} }]
    - ports: [{ port: {{ $.Values.metrics.port }} }]
      from:
        {{- toYaml . | nindent 8 }}
{{- end }}
{{- if .Values.serviceMonitor.enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- mergeOverwrite (include "gpugraph.metadata" $metrics | fromYaml) (dict "labels" .Values.serviceMonitor.labels) | toYaml | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "gpugraph.selector" $metrics | nindent 6 }}
  endpoints:
    - port: metrics
      interval: {{ .Values.serviceMonitor.interval | quote }}
      # `namespace` is that of the pods that hold the cards, and must not be replaced by the gateway's own.
      honorLabels: true
{{- end }}
{{- end }}

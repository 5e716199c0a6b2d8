{{- if (.Values.grafanaDashboard).enabled -}}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- $own := pick .Values.grafanaDashboard "labels" "annotations" }}
  {{- $found := dict "labels" (dict "grafana_dashboard" "1") }}
  {{- mergeOverwrite (include "gpugraph.metadata" (list $ "grafana") | fromYaml) $found $own | toYaml | nindent 2 }}
data:
  gpugraph.json: {{ .Files.Get "monitoring/grafana-dashboard.json" | toJson }}
{{- end }}

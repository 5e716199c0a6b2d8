{{- /* The parentheses are for `helm upgrade --reuse-values` from a chart that lacked the key. */ -}}
{{- if (.Values.prometheusRule).enabled }}
{{- $values := .Values.prometheusRule }}
{{- $disabled := default (list) $values.disabledAlerts }}
{{- $groups := list }}
{{- $alerts := list }}
{{- range $path, $_ := .Files.Glob "monitoring/*.rules.yaml" }}
  {{- range $group := ($.Files.Get $path | fromYaml).groups }}
    {{- $kept := list }}
    {{- range $rule := $group.rules }}
      {{- if $rule.alert }}
        {{- $alerts = append $alerts $rule.alert }}
        {{- $_ := mergeOverwrite $rule.labels (default (dict) $values.alertLabels) }}
      {{- end }}
      {{- if not (has $rule.alert $disabled) }}
        {{- $kept = append $kept $rule }}
      {{- end }}
    {{- end }}
    {{- if $kept }}
      {{- $groups = append $groups (set $group "rules" $kept) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- range $disabled }}
  {{- if not (has . $alerts) }}
    {{- fail (printf "prometheusRule.disabledAlerts: no alert is called %s. There are %s" . (join ", " $alerts)) }}
  {{- end }}
{{- end -}}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- mergeOverwrite (include "gpugraph.metadata" (list $ "rules") | fromYaml) (dict "labels" (default (dict) $values.labels)) | toYaml | nindent 2 }}
spec:
  {{- dict "groups" $groups | toYaml | nindent 2 }}
{{- end }}

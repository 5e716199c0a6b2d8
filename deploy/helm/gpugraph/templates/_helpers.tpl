{{/* Short enough for a Service's name with any of the chart's suffixes. */}}
{{- define "gpugraph.name" -}}
{{- ternary .Release.Name (printf "%s-gpugraph" .Release.Name) (contains "gpugraph" .Release.Name) | trunc 53 | trimSuffix "-" -}}
{{- end -}}

{{/* Each of these takes (list $ COMPONENT). */}}
{{- define "gpugraph.selector" -}}
app.kubernetes.io/name: gpugraph
app.kubernetes.io/instance: {{ (first .).Release.Name | quote }}
app.kubernetes.io/component: {{ last . }}
{{- end -}}

{{- define "gpugraph.labels" -}}
{{ include "gpugraph.selector" . }}
app.kubernetes.io/version: {{ (first .).Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ (first .).Release.Service }}
{{- end -}}

{{- define "gpugraph.metadata" -}}
name: {{ include "gpugraph.name" (first .) }}{{ if ne (last .) "gateway" }}-{{ last . }}{{ end }}
namespace: {{ (first .).Release.Namespace | quote }}
labels:
  {{- include "gpugraph.labels" . | nindent 2 }}
{{- end -}}

{{/* An account with cluster-wide rules. Takes (list $ RULES COMPONENT). */}}
{{- define "gpugraph.account" -}}
{{- $component := list (first .) (last .) -}}
{{- $account := include "gpugraph.metadata" $component | fromYaml -}}
{{- /* Releases of one name in two namespaces must not share a role. */ -}}
{{- $role := dict "name" (printf "%s:%s" $account.namespace $account.name) "labels" $account.labels -}}
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- toYaml $account | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  {{- toYaml $role | nindent 2 }}
rules:
  {{- index . 1 | trim | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  {{- toYaml $role | nindent 2 }}
roleRef: { apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $role.name | quote }} }
subjects:
  - { kind: ServiceAccount, name: {{ $account.name }}, namespace: {{ $account.namespace | quote }} }
{{- end -}}

{{/* What both kinds of pod have. Takes (list $ VALUES). */}}
{{- define "gpugraph.pod" -}}
# They would set GPUGRAPH_* variables.
enableServiceLinks: false
{{- with (first .).Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . | quote }}
  {{- end }}
{{- end }}
{{- range $key, $value := pick (last .) "nodeSelector" "tolerations" "affinity" "priorityClassName" }}
{{- if $value }}
{{ dict $key $value | toYaml }}
{{- end }}
{{- end }}
{{- end -}}

{{- define "gpugraph.container" -}}
image: {{ printf "%s:%s" .Values.image.repository (default .Chart.AppVersion .Values.image.tag) | quote }}
imagePullPolicy: {{ .Values.image.pullPolicy }}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
{{- end -}}

{{/* One costly operation can hold the thread for seconds, and a restart loses a whole sync. Takes the httpGet's keys. */}}
{{- define "gpugraph.probes" -}}
livenessProbe:
  httpGet: { path: /healthz, {{ . }} }
  timeoutSeconds: 5
  failureThreshold: 6
readinessProbe:
  httpGet: { path: /readyz, {{ . }} }
  periodSeconds: 5
  timeoutSeconds: 5
{{- end -}}

{{- define "gpugraph.hasMetrics" -}}
{{- if or .Values.metrics.enabled .Values.serviceMonitor.enabled }}true{{ end -}}
{{- end -}}

{{/* The gateway's configuration file: `config`, and what the chart knows of single sign-on. */}}
{{- define "gpugraph.config" -}}
{{- $config := deepCopy (default dict .Values.config) -}}
{{- if (.Values.oidc).enabled -}}
  {{- $known := dict "cookieSecretFile" "/etc/gpugraph/oidc/cookie-secret" -}}
  {{- if not .Values.oidc.publicClient -}}
    {{- $_ := set $known "clientSecretFile" "/etc/gpugraph/oidc/client-secret" -}}
  {{- end -}}
  {{- if .Values.oidc.caConfigMap -}}
    {{- $_ := set $known "caFile" "/etc/gpugraph/oidc-ca/ca.crt" -}}
  {{- end -}}
  {{- if and .Values.ingress.enabled .Values.ingress.host -}}
    {{- $_ := set $known "publicUrl" (printf "https://%s/%s" .Values.ingress.host (trimAll "/" (default "" $config.basePath))) -}}
  {{- end -}}
  {{- $oidc := merge (default dict $config.oidc) $known -}}
  {{- range list "issuerUrl" "clientId" "publicUrl" -}}
    {{- $_ := required (printf "oidc.enabled needs config.oidc.%s" .) (get $oidc .) -}}
  {{- end -}}
  {{- $_ := set $config "oidc" $oidc -}}
{{- else if $config.oidc -}}
  {{- fail "config.oidc needs oidc.enabled" -}}
{{- end -}}
{{- toYaml $config -}}
{{- end -}}

{{/* The agents' key pair, as JSON. It is chosen once for a rendering, and kept in the context. */}}
{{- define "gpugraph.agentKeys" -}}
{{- if not (hasKey .Values.agent "keys") -}}
  {{- $agent := .Values.agent -}}
  {{- if or $agent.keySecret $agent.publicKey -}}
    {{- $_ := required "agent.publicKey needs agent.keySecret" $agent.keySecret -}}
    {{- $_ = set $agent "keys" (dict "public" (required "agent.keySecret needs agent.publicKey" $agent.publicKey)) -}}
  {{- else -}}
    {{- $kept := (lookup "v1" "Secret" .Release.Namespace (printf "%s-agent" (include "gpugraph.name" .))).data -}}
    {{- if $kept -}}
      {{- $_ := set $agent "keys" (dict "private" (get $kept "agent.key" | b64dec) "public" (get $kept "agent.pub" | b64dec)) -}}
    {{- else -}}
      {{- /* Helm can derive a public key only as a certificate. The agent reads nothing else of it. */ -}}
      {{- $made := genSelfSignedCertWithKey "gpugraph" nil nil 36500 (genPrivateKey "ecdsa") -}}
      {{- $_ := set $agent "keys" (dict "private" $made.Key "public" $made.Cert) -}}
    {{- end -}}
  {{- end -}}
{{- end -}}
{{- toJson .Values.agent.keys -}}
{{- end -}}

{{- $gateway := list $ "gateway" -}}
{{- $name := include "gpugraph.name" . -}}
{{- $oidc := default dict .Values.oidc -}}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "gpugraph.metadata" $gateway | nindent 2 }}
data:
  config.yaml: |
    {{- include "gpugraph.config" . | nindent 4 }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "gpugraph.metadata" $gateway | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels:
      {{- include "gpugraph.selector" $gateway | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "gpugraph.labels" $gateway | nindent 8 }}
      annotations:
        # Files are read at start, so a change to one has to replace the pods.
        checksum/config: {{ include "gpugraph.config" . | sha256sum | quote }}
        {{- if .Values.agent.enabled }}
        checksum/agent-key: {{ (include "gpugraph.agentKeys" . | fromJson).public | sha256sum | quote }}
        {{- end }}
        {{- with .Values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      serviceAccountName: {{ $name }}
      {{- include "gpugraph.pod" (list $ .Values) | nindent 6 }}
      securityContext:
        {{- toYaml .Values.podSecurityContext | nindent 8 }}
      # The delay, and then the 15 s that requests get to finish.
      terminationGracePeriodSeconds: {{ add 25 (div (int .Values.config.shutdownDelayMs) 1000) }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "gpugraph.selector" $gateway | nindent 14 }}
      containers:
        - name: gateway
          {{- include "gpugraph.container" . | nindent 10 }}
          args:
            - serve
            - --config=/etc/gpugraph/config/config.yaml
            - --host=0.0.0.0
            - --port={{ .Values.port }}
            - --auth={{ if $oidc.enabled }}oidc{{ else }}kubernetes{{ end }}
            {{- /* Left out by default, so that a kubeconfig in `config` keeps the names of its contexts. */}}
            {{- if ne (default "in-cluster" .Values.clusterName) "in-cluster" }}
            - {{ printf "--cluster-name=%s" .Values.clusterName | quote }}
            {{- end }}
            {{- if include "gpugraph.hasMetrics" . }}
            - --metrics-port={{ .Values.metrics.port }}
            {{- end }}
            {{- if .Values.tlsSecret }}
            - --tls-cert=/etc/gpugraph/tls/tls.crt
            - --tls-key=/etc/gpugraph/tls/tls.key
            {{- end }}
            {{- if .Values.agent.enabled }}
            - --agent-namespace={{ .Release.Namespace }}
            - --agent-selector=app.kubernetes.io/instance={{ .Release.Name }},app.kubernetes.io/component=agent
            - --agent-key=/etc/gpugraph/agent/agent.key
            {{- end }}
          {{- with .Values.extraEnv }}
          env:
            {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - { name: graphql, containerPort: {{ .Values.port }} }
            {{- if include "gpugraph.hasMetrics" . }}
            - { name: metrics, containerPort: {{ .Values.metrics.port }} }
            {{- end }}
          {{- include "gpugraph.probes" (printf "port: graphql, scheme: %s" (ternary "HTTP" "HTTPS" (empty .Values.tlsSecret))) | nindent 10 }}
          resources:
            {{- toYaml .Values.resources | nindent 12 }}
          volumeMounts:
            - { name: config, mountPath: /etc/gpugraph/config, readOnly: true }
            {{- if .Values.tlsSecret }}
            - { name: tls, mountPath: /etc/gpugraph/tls, readOnly: true }
            {{- end }}
            {{- if .Values.agent.enabled }}
            - { name: agent-key, mountPath: /etc/gpugraph/agent, readOnly: true }
            {{- end }}
            {{- if $oidc.enabled }}
            - { name: oidc, mountPath: /etc/gpugraph/oidc, readOnly: true }
            {{- if $oidc.caConfigMap }}
            - { name: oidc-ca, mountPath: /etc/gpugraph/oidc-ca, readOnly: true }
            {{- end }}
            {{- end }}
            {{- with .Values.extraVolumeMounts }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
      volumes:
        - { name: config, configMap: { name: {{ $name }} } }
        {{- with .Values.tlsSecret }}
        - { name: tls, secret: { secretName: {{ . | quote }} } }
        {{- end }}
        {{- if .Values.agent.enabled }}
        - { name: agent-key, secret: { secretName: {{ default (printf "%s-agent" $name) .Values.agent.keySecret | quote }} } }
        {{- end }}
        {{- if $oidc.enabled }}
        - { name: oidc, secret: { secretName: {{ required "oidc.enabled needs oidc.secret" $oidc.secret | quote }} } }
        {{- with $oidc.caConfigMap }}
        - { name: oidc-ca, configMap: { name: {{ . | quote }} } }
        {{- end }}
        {{- end }}
        {{- with .Values.extraVolumes }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "gpugraph.metadata" $gateway | nindent 2 }}
  {{- with .Values.service.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ .Values.service.type }}
  selector:
    {{- include "gpugraph.selector" $gateway | nindent 4 }}
  ports:
    - name: graphql
      port: {{ .Values.service.port }}
      targetPort: graphql
      appProtocol: {{ ternary "http" "https" (empty .Values.tlsSecret) }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "gpugraph.metadata" $gateway | nindent 2 }}
spec:
  maxUnavailable: 1
  # A gateway that cannot sync must not hold up a drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "gpugraph.selector" $gateway | nindent 6 }}

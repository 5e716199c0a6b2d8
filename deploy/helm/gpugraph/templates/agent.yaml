{{- if .Values.agent.enabled }}
{{- $agent := list $ "agent" -}}
{{- $name := printf "%s-agent" (include "gpugraph.name" .) -}}
{{- $keys := include "gpugraph.agentKeys" . | fromJson -}}
{{- if $keys.private }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "gpugraph.metadata" $agent | nindent 2 }}
data:
  agent.key: {{ b64enc $keys.private }}
  agent.pub: {{ b64enc $keys.public }}
---
{{- end }}
# A node can read all of any Secret that its pods mount, so the agents get the public key from here.
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "gpugraph.metadata" $agent | nindent 2 }}
data:
  agent.pub: {{ $keys.public | quote }}
---
apiVersion: apps/v1
kind: DaemonSet
metadata:
  {{- include "gpugraph.metadata" $agent | nindent 2 }}
spec:
  updateStrategy:
    rollingUpdate: { maxUnavailable: 10% }
  selector:
    matchLabels:
      {{- include "gpugraph.selector" $agent | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "gpugraph.labels" $agent | nindent 8 }}
      annotations:
        checksum/agent-key: {{ sha256sum $keys.public | quote }}
    spec:
      serviceAccountName: {{ $name }}
      {{- include "gpugraph.pod" (list $ .Values.agent) | nindent 6 }}
      securityContext:
        # The sockets belong to root.
        runAsUser: 0
        runAsGroup: 0
        seccompProfile: { type: RuntimeDefault }
      containers:
        - name: agent
          {{- include "gpugraph.container" . | nindent 10 }}
          args:
            - agent
            - --host=0.0.0.0
            - --port={{ .Values.agent.port }}
            - --public-key=/etc/gpugraph/agent/agent.pub
            - --pod-resources-socket=/host/pod-resources/kubelet.sock
            - --cgroup-root=/host/cgroup
            {{- with .Values.agent.criSocket }}
            - --cri-socket=/host/cri/{{ base . }}
            {{- end }}
            {{- range .Values.agent.extraArgs }}
            - {{ quote . }}
            {{- end }}
          env:
            - name: GPUGRAPH_NODE_NAME
              valueFrom: { fieldRef: { fieldPath: spec.nodeName } }
          ports:
            - { name: agent, containerPort: {{ .Values.agent.port }} }
          {{- include "gpugraph.probes" "port: agent" | nindent 10 }}
          resources:
            {{- toYaml .Values.agent.resources | nindent 12 }}
          volumeMounts:
            - { name: public-key, mountPath: /etc/gpugraph/agent, readOnly: true }
            - { name: pod-resources, mountPath: /host/pod-resources, readOnly: true }
            - { name: cgroup, mountPath: /host/cgroup, readOnly: true }
            {{- if .Values.agent.criSocket }}
            - { name: cri, mountPath: /host/cri, readOnly: true }
            {{- end }}
      # Sockets are mounted by their folders, since a restarted kubelet or runtime makes a new one.
      volumes:
        - { name: public-key, configMap: { name: {{ $name }} } }
        - { name: pod-resources, hostPath: { path: {{ quote .Values.agent.podResourcesFolder }}, type: Directory } }
        - { name: cgroup, hostPath: { path: /sys/fs/cgroup, type: Directory } }
        {{- with .Values.agent.criSocket }}
        - { name: cri, hostPath: { path: {{ dir . | quote }}, type: Directory } }
        {{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "gpugraph.metadata" $agent | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "gpugraph.selector" $agent | nindent 6 }}
  ingress:
    - ports: [{ port: {{ .Values.agent.port }} }]
      from:
        - podSelector:
            matchLabels:
              {{- include "gpugraph.selector" (list $ "gateway") | nindent 14 }}
        {{- with .Values.agent.allowFrom }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
{{- end }}

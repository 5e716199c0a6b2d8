{{- if .Values.ingress.enabled }}
{{- $host := required "ingress.enabled needs ingress.host" .Values.ingress.host -}}
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "gpugraph.metadata" (list $ "gateway") | nindent 2 }}
  {{- with .Values.ingress.annotations }}
  annotations:
    {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  {{- with .Values.ingress.className }}
  ingressClassName: {{ . | quote }}
  {{- end }}
  {{- with .Values.ingress.tlsSecret }}
  tls:
    - { hosts: [{{ $host | quote }}], secretName: {{ . | quote }} }
  {{- end }}
  rules:
    - host: {{ $host | quote }}
      http:
        paths:
          - path: {{ printf "/%s" (trimAll "/" (default "" .Values.config.basePath)) | quote }}
            pathType: Prefix
            backend:
              service: { name: {{ include "gpugraph.name" . }}, port: { name: graphql } }
{{- end }}

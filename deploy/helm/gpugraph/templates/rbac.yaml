{{- /* Mutations are made with the caller's own token, so neither account may write or impersonate. */ -}}
{{- define "gpugraph.gatewayRules" }}
- { apiGroups: [''], resources: [nodes, pods], verbs: [list, watch] }
{{- if .Values.rbac.dra }}
- { apiGroups: [resource.k8s.io], resources: [resourceslices, resourceclaims, devicetaintrules, deviceclasses], verbs: [list, watch] }
{{- end }}
{{- if .Values.rbac.drainPlans }}
- { apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [list, watch] }
- { apiGroups: [apps], resources: [daemonsets], verbs: [list, watch] }
{{- end }}
{{- if .Values.rbac.topology }}
- { apiGroups: [kueue.x-k8s.io, kai.scheduler], resources: [topologies], verbs: [list, watch] }
- { apiGroups: [topology.volcano.sh], resources: [hypernodes], verbs: [list, watch] }
{{- end }}
{{- if .Values.rbac.roleBindings }}
- { apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings, roles, clusterroles], verbs: [list, watch] }
{{- end }}
- { apiGroups: [authentication.k8s.io], resources: [tokenreviews], verbs: [create] }
- { apiGroups: [authorization.k8s.io], resources: [subjectaccessreviews], verbs: [create] }
{{- end -}}
{{- define "gpugraph.agentRules" }}
- { apiGroups: [''], resources: [pods], verbs: [list, watch] }
{{- end -}}

{{ include "gpugraph.account" (list $ (include "gpugraph.gatewayRules" .) "gateway") }}
{{- if .Values.agent.enabled }}
---
{{ include "gpugraph.account" (list $ (include "gpugraph.agentRules" .) "agent") }}
{{- end }}

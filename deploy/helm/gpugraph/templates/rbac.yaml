{{- /* Mutations are made with the caller's own token, so neither account may write or impersonate. */ -}}
{{- define "gpugraph.gatewayRules" }}
- { apiGroups: [''], resources: [nodes, pods], verbs: [list, watch] }
{{- if .Values.rbac.dra }}
- { apiGroups: [resource.k8s.io], resources: [resourceslices, resourceclaims, devicetaintrules, deviceclasses], verbs: [list, watch] }
{{- end }}
{{- if .Values.rbac.jobs }}
- { apiGroups: [''], resources: [namespaces], verbs: [list, watch] }
- { apiGroups: [batch, batch.volcano.sh], resources: [jobs], verbs: [list, watch] }
- { apiGroups: [apps], resources: [deployments, statefulsets], verbs: [list, watch] }
- { apiGroups: [resource.k8s.io], resources: [resourceclaimtemplates], verbs: [list, watch] }
- { apiGroups: [jobset.x-k8s.io], resources: [jobsets], verbs: [list, watch] }
- { apiGroups: [ray.io], resources: [rayclusters], verbs: [list, watch] }
- { apiGroups: [kueue.x-k8s.io, scheduling.k8s.io], resources: [workloads], verbs: [list, watch] }
- { apiGroups: [scheduling.volcano.sh, scheduling.run.ai, scheduling.x-k8s.io, scheduling.k8s.io], resources: [podgroups], verbs: [list, watch] }
{{- else if include "gpugraph.hasMetrics" . }}
{{- /* Its UID tells this cluster's metrics from another's. */}}
- { apiGroups: [''], resources: [namespaces], resourceNames: [kube-system], verbs: [get] }
{{- end }}
{{- if .Values.rbac.queues }}
- { apiGroups: [''], resources: [resourcequotas], verbs: [list, watch] }
- { apiGroups: [kueue.x-k8s.io], resources: [cohorts, clusterqueues, localqueues, resourceflavors], verbs: [list, watch] }
- { apiGroups: [scheduling.volcano.sh, scheduling.run.ai], resources: [queues], verbs: [list, watch] }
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

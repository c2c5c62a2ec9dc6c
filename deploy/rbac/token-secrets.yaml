# Optional, for --token-secrets. THIS GRANTS EVERY SECRET IN THE CLUSTER, including each hosted cluster's admin
# kubeconfig: token Secrets have changing names and no label, so RBAC cannot single them out.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: skewscope-token-secrets
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: skewscope-token-secrets
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: skewscope-token-secrets
subjects:
  - kind: ServiceAccount
    name: skewscope
    namespace: skewscope

# Only for a guest cluster that runs the NUMA resources operator: its KubeletConfigs are ConfigMaps in this namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: skewscope-kubelet-configs
  namespace: openshift-config-managed
rules:
  - apiGroups: [""]
    resources: [configmaps]
    verbs: [list]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: skewscope-kubelet-configs
  namespace: openshift-config-managed
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: skewscope-kubelet-configs
subjects:
  - kind: ServiceAccount
    name: skewscope
    namespace: skewscope

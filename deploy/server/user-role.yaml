# Bind this to whoever may sign in. They can then read every snapshot.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: skewscope-user
  namespace: skewscope
rules:
  - apiGroups: [""]
    resources: [services]
    resourceNames: [skewscope]
    verbs: [get]

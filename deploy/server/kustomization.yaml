# Everything but the store. Apply ../ for SQLite, or ../postgresql.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../rbac
  - deployment.yaml
  - network.yaml
  - user-role.yaml
labels:
  - pairs:
      app.kubernetes.io/name: skewscope
images:
  # No image is published. This is where ../image-build.yaml puts yours; change it if you push elsewhere.
  - name: skewscope
    newName: image-registry.openshift-image-registry.svc:5000/skewscope/skewscope
    newTag: latest
  # Part of each OpenShift release, so a disconnected cluster has it.
  - name: oauth-proxy
    newName: image-registry.openshift-image-registry.svc:5000/openshift/oauth-proxy
    newTag: v4.4
patches:
  # Makes the service account an OAuth client that returns to the Route.
  - patch: |
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: skewscope
        namespace: skewscope
        annotations:
          serviceaccounts.openshift.io/oauth-redirectreference.primary: '{"kind":"OAuthRedirectReference","apiVersion":"v1","reference":{"kind":"Route","name":"skewscope"}}'

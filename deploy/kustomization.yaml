# One replica, with its SQLite store on a volume. docs/deployment.md says what to create beside it.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - server
  - volume-claim.yaml
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: skewscope
        namespace: skewscope
      spec:
        replicas: 1
        # The old pod must let go of the volume first.
        strategy:
          type: Recreate
        template:
          spec:
            containers:
              - name: skewscope
                volumeMounts:
                  - name: store
                    mountPath: /var/lib/skewscope
            volumes:
              - name: store
                persistentVolumeClaim:
                  claimName: skewscope

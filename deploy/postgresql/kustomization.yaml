# Two replicas on a PostgreSQL database that you provide: see docs/deployment.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - ../server
  - disruption-budget.yaml
patches:
  - patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: skewscope
        namespace: skewscope
      spec:
        replicas: 2
        template:
          spec:
            # Preferred, not required, so that a rollout never waits for a free node.
            topologySpreadConstraints:
              - maxSkew: 1
                topologyKey: kubernetes.io/hostname
                whenUnsatisfiable: ScheduleAnyway
                labelSelector:
                  matchLabels:
                    app.kubernetes.io/name: skewscope
            containers:
              - name: skewscope
                env:
                  - name: DATABASE_URL
                    valueFrom:
                      secretKeyRef:
                        name: skewscope-database
                        key: url

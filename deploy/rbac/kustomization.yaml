# What Skewscope needs in each cluster that it pulls. The other two files here are optional: see docs/live-clusters.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - reader.yaml

# Optional: builds the image inside the cluster. Start it with `oc -n skewscope start-build skewscope --from-repo=.`
apiVersion: image.openshift.io/v1
kind: ImageStream
metadata:
  name: skewscope
  namespace: skewscope
---
apiVersion: build.openshift.io/v1
kind: BuildConfig
metadata:
  name: skewscope
  namespace: skewscope
spec:
  source:
    type: Binary
    binary: {}
  strategy:
    type: Docker
    dockerStrategy:
      dockerfilePath: Containerfile
  output:
    to:
      kind: ImageStreamTag
      name: skewscope:latest

apiVersion: v1
kind: Service
metadata:
  name: skewscope
  namespace: skewscope
  annotations:
    service.beta.openshift.io/serving-cert-secret-name: skewscope-tls
spec:
  selector:
    app.kubernetes.io/name: skewscope
  ports:
    - name: https
      port: 443
      targetPort: https
    - name: api
      port: 3001
      targetPort: api
---
# For people, through the proxy.
apiVersion: route.openshift.io/v1
kind: Route
metadata:
  name: skewscope
  namespace: skewscope
  annotations:
    # The default of 30 s would cut off the answer to a large upload.
    haproxy.router.openshift.io/timeout: 10m
spec:
  to:
    kind: Service
    name: skewscope
  port:
    targetPort: https
  tls:
    termination: reencrypt
    insecureEdgeTerminationPolicy: Redirect
---
# For `skewscope push` and pipelines, with API tokens. From the router to the pod, it is plain HTTP.
apiVersion: route.openshift.io/v1
kind: Route
metadata:
  name: skewscope-api
  namespace: skewscope
  annotations:
    haproxy.router.openshift.io/timeout: 10m
spec:
  to:
    kind: Service
    name: skewscope
  port:
    targetPort: api
  tls:
    termination: edge
    insecureEdgeTerminationPolicy: None

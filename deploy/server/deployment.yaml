apiVersion: apps/v1
kind: Deployment
metadata:
  name: skewscope
  namespace: skewscope
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: skewscope
  template:
    metadata:
      labels:
        app.kubernetes.io/name: skewscope
      annotations:
        kubectl.kubernetes.io/default-container: skewscope
    spec:
      serviceAccountName: skewscope
      # The Service would otherwise set SKEWSCOPE_PORT=tcp://…, which is also the name of a setting.
      enableServiceLinks: false
      # The pause below, 20 s for requests under way, and time to close the store.
      terminationGracePeriodSeconds: 40
      # No runAsUser or fsGroup: OpenShift assigns both from the namespace's range.
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: skewscope
          image: skewscope
          env:
            # Pages are served on 127.0.0.1:3000, which only the proxy can reach.
            - name: SKEWSCOPE_AUTH
              value: oauth-proxy
            - name: SKEWSCOPE_API_HOST
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            - name: SKEWSCOPE_API_PORT
              value: "3001"
            - name: SKEWSCOPE_IN_CLUSTER
              value: "true"
          envFrom:
            # SKEWSCOPE_PUBLIC_URL, SKEWSCOPE_EDITORS and any other setting.
            - configMapRef:
                name: skewscope
          ports:
            - name: api
              containerPort: 3001
          # A migration may take minutes.
          startupProbe:
            httpGet: { path: /healthz, port: api }
            periodSeconds: 2
            failureThreshold: 300
          readinessProbe:
            httpGet: { path: /readyz, port: api }
            timeoutSeconds: 5
          # Not /readyz: a restart does not bring a database back.
          livenessProbe:
            httpGet: { path: /healthz, port: api }
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # Gives the routers time to stop sending requests here.
            preStop:
              exec:
                command: [sleep, "5"]
          resources:
            requests: { cpu: 250m, memory: 1Gi }
            limits: { cpu: "2", memory: 4Gi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            # A zip upload and a backup being imported wait here.
            - name: tmp
              mountPath: /tmp
            - name: files
              mountPath: /etc/skewscope
              readOnly: true

        - name: oauth-proxy
          image: oauth-proxy
          args:
            - --provider=openshift
            - --openshift-service-account=skewscope
            # Only those whom user-role.yaml's Role, or a wider one, lets read the Service.
            - '--openshift-sar={"namespace":"skewscope","resource":"services","resourceName":"skewscope","verb":"get"}'
            - --upstream=http://127.0.0.1:3000
            - --upstream-timeout=10m
            - --pass-basic-auth=false
            - --http-address=
            - --https-address=:8443
            - --tls-cert=/etc/tls/tls.crt
            - --tls-key=/etc/tls/tls.key
            - --cookie-secret-file=/etc/cookie/secret
            - --cookie-samesite=lax
            # Permission is checked only at sign-in, so this is how long a removed user keeps access.
            - --cookie-expire=12h
          ports:
            - name: https
              containerPort: 8443
          readinessProbe:
            httpGet: { path: /oauth/healthz, port: https, scheme: HTTPS }
            timeoutSeconds: 5
          livenessProbe:
            httpGet: { path: /oauth/healthz, port: https, scheme: HTTPS }
            timeoutSeconds: 5
            failureThreshold: 6
          lifecycle:
            # Outlasts the requests that the server finishes as it stops.
            preStop:
              exec:
                command: [sleep, "25"]
          resources:
            requests: { cpu: 10m, memory: 32Mi }
            limits: { cpu: 500m, memory: 256Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: tls
              mountPath: /etc/tls
              readOnly: true
            - name: cookie
              mountPath: /etc/cookie
              readOnly: true
      volumes:
        - name: tmp
          emptyDir: {}
        # A kubeconfig for other clusters, a webhook's URL, a database's CA.
        - name: files
          secret:
            secretName: skewscope-files
            optional: true
        - name: tls
          secret:
            secretName: skewscope-tls
        - name: cookie
          secret:
            secretName: skewscope-cookie

# `jobcond watch` on a whole cluster. docs/metrics.md says how to adapt it.
apiVersion: v1
kind: Namespace
metadata:
  name: jobcond
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: jobcond
  namespace: jobcond
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: jobcond
  namespace: jobcond
spec:
  # Two Pods with the same arguments would count each workload twice.
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels: &labels
      app.kubernetes.io/name: jobcond
      app.kubernetes.io/instance: all
  template:
    metadata:
      labels: *labels
    spec:
      serviceAccountName: jobcond
      nodeSelector:
        kubernetes.io/os: linux
      securityContext:
        runAsNonRoot: true
        runAsUser: 65532
        runAsGroup: 65532
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: jobcond
          image: jobcond:0.1.0
          args:
            - watch
            - --all-namespaces
            - --output=json
            - --metrics=:8080
            - --record=/var/lib/jobcond/records
          ports:
            - name: metrics
              containerPort: 8080
          livenessProbe:
            httpGet: {path: /healthz, port: metrics}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {cpu: "1", memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - name: records
              mountPath: /var/lib/jobcond
      volumes:
        # With a claim in its place, the records outlast the Pod.
        - name: records
          emptyDir:
            sizeLimit: 1Gi
---
apiVersion: v1
kind: Service
metadata:
  name: jobcond
  namespace: jobcond
  labels:
    app.kubernetes.io/name: jobcond
  annotations:
    prometheus.io/scrape: "true"
    prometheus.io/port: "8080"
spec:
  # Each Pod is scraped by itself, as replicas may have different shares of the cluster.
  clusterIP: None
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/name: jobcond
  ports:
    - name: metrics
      port: 8080
      targetPort: metrics

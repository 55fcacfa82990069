# Build the first two from the repository's Dockerfile, and push them where the cluster can pull.
images:
  services: matinee/services:0.1.0
  runner: matinee/runner:0.1.0
  postgres: docker.io/library/postgres:17-bookworm
  nats: docker.io/library/nats:2.11-alpine
  minio: quay.io/minio/minio:RELEASE.2025-09-07T16-13-09Z
  pullPolicy: IfNotPresent
  pullSecrets: []

# A Secret of your own, with the keys adminToken, runnerToken, serviceKey, encryptionKey and metricsToken, and for
# what is bundled databasePassword, natsToken and s3SecretKey. Without one they are generated, and
# kept through upgrades and after an uninstall. Tools that only render the chart need one.
existingSecret: ''

# Stops the services, and starts a pod in which to run `matinee restore`.
restoring: false

# More MATINEE_* settings, for every service.
settings: {}
# A Secret with more of them, for such as MATINEE_OIDC_CLIENT_SECRET and MATINEE_SMTP_URL.
settingsSecret: ''

services:
  replicas: 2
  resources:
    requests: { cpu: 100m, memory: 256Mi }
    limits: { memory: 1Gi }
  nodeSelector: {}
  tolerations: []
  # Any of the above for one service, such as `runs: { replicas: 4 }`.
  overrides: {}

runners:
  # What a pool has unless it says otherwise. A pool or a service that sets its own request for a
  # resource doesn't inherit the limit on it.
  defaults:
    # Others need a runner image that was built with them: --build-arg ENGINES="firefox webkit".
    engines: [chromium]
    labels: {}
    # Jobs that one pod takes at once.
    slots: 2
    # 0 needs KEDA, or an external metric with the HPAScaleToZero feature gate.
    minReplicas: 1
    maxReplicas: 10
    resources:
      requests: { cpu: '1', memory: 1Gi }
      limits: { memory: 3Gi }
    nodeSelector: {}
    tolerations: []
    settings: {}
  # By name. A job counts for the matching pool with the fewest labels. Set one to null to remove it.
  pools:
    chromium: {}

autoscaling:
  # auto uses KEDA where its CRDs are installed, and else a plain HPA. none keeps minReplicas.
  mode: auto
  # For a plain HPA: the name under which an adapter serves matinee_pool_jobs. Without it, CPU is used.
  externalMetric: ''
  cpuUtilization: 70
  scaleDownSeconds: 120

postgres:
  # To use your own, name a Secret whose key `url` holds its postgresql:// address.
  external: { secret: '' }
  storage: { size: 20Gi, className: '' }
  maxConnections: 400
  resources:
    requests: { cpu: 250m, memory: 512Mi }

nats:
  # To use your own, with JetStream on, give its address, and a Secret whose key `token` holds its token.
  external: { url: '', secret: '' }
  storage: { size: 2Gi, className: '' }
  resources:
    requests: { cpu: 50m, memory: 64Mi }

minio:
  # To use any S3 store, give its address, and a Secret with the keys accessKey and secretKey.
  external: { url: '', secret: '', region: us-east-1 }
  bucket: matinee
  storage: { size: 100Gi, className: '' }
  resources:
    requests: { cpu: 50m, memory: 256Mi }

ingress:
  enabled: false
  className: ''
  # For the studio, the API and WebSockets.
  host: ''
  # For the gRPC stream of runners outside the cluster. It needs TLS.
  gridHost: ''
  # For the trace viewer, which shows strangers' pages and so can't share the studio's host.
  traceHost: ''
  # A TLS Secret that covers the hosts.
  tlsSecret: ''
  annotations:
    nginx.ingress.kubernetes.io/proxy-body-size: 200m
    nginx.ingress.kubernetes.io/proxy-read-timeout: '3600'
  gridAnnotations:
    nginx.ingress.kubernetes.io/backend-protocol: GRPC
    nginx.ingress.kubernetes.io/proxy-body-size: '0'
    nginx.ingress.kubernetes.io/proxy-read-timeout: '3600'

monitoring:
  # Makes a PodMonitor for the Prometheus Operator, and a ConfigMap that Grafana's sidecar finds.
  enabled: false
  labels: {}
  # An OTLP collector for traces, such as http://collector.tracing:4318.
  otlpEndpoint: ''

networkPolicy:
  # Keeps runners from everything in the release but the gateway and the grid's stream.
  enabled: true
  # NetworkPolicy peers, such as Prometheus, that may reach each service's HTTP port.
  monitors: []

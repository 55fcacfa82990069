# A trial on one machine, at http://localhost:5770. docs/kubernetes.md says how to make the .env file.
name: matinee

x-service: &service
  build: { context: ., target: services }
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  networks: [inner]
  depends_on: [postgres, nats, minio]
  environment: &settings
    MATINEE_DATABASE_URL: postgresql://matinee:${DATABASE_PASSWORD:?}@postgres/matinee
    MATINEE_NATS_URL: nats://nats:4222
    MATINEE_NATS_TOKEN: ${NATS_TOKEN:?}
    MATINEE_S3_URL: http://minio:9000
    MATINEE_S3_ACCESS_KEY: matinee
    MATINEE_S3_SECRET_KEY: ${S3_SECRET_KEY:?}
    MATINEE_SERVICE_KEY: ${SERVICE_KEY:?}
    MATINEE_PII_ENCRYPTION_KEY: ${ENCRYPTION_KEY:?}
    MATINEE_SPARE_ENCRYPTION_KEY: ${SPARE_ENCRYPTION_KEY:-}
    MATINEE_ADMIN_TOKEN: ${ADMIN_TOKEN:?}
    MATINEE_SHARED_RUNNER_TOKEN: ${RUNNER_TOKEN:?}
    MATINEE_GRID_URL: http://grid:8080
    MATINEE_RECORDINGS_URL: http://recordings:8080
    MATINEE_SESSIONS_URL: http://sessions:8080
    MATINEE_BASELINES_URL: http://baselines:8080
    MATINEE_RUNS_URL: http://runs:8080
    MATINEE_TRIAGE_URL: http://triage:8080
    MATINEE_AGENT_URL: http://agent:8080
    MATINEE_COMPANION_URL: http://companion:8080
    MATINEE_GRID_GRPC: grid:9090
    MATINEE_RECORDINGS_GRPC: recordings:9090
    MATINEE_SESSIONS_GRPC: sessions:9090
    MATINEE_BASELINES_GRPC: baselines:9090
    MATINEE_RUNS_GRPC: runs:9090
    MATINEE_COMPANION_GRPC: companion:9090
    MATINEE_GRID_PUBLIC_ADDRESS: grid:9090
    MATINEE_INNER_ADDRESSES: grid:8080,grid:9090

services:
  gateway:
    <<: *service
    command: [dist/server/services/gateway/src/main.js]
    networks: [inner, runners]
    ports: ['127.0.0.1:5770:8080']
  grid:
    <<: *service
    command: [dist/server/services/grid/src/main.js]
    networks: [inner, runners]
  recordings:
    <<: *service
    command: [dist/server/services/recordings/src/main.js]
  sessions:
    <<: *service
    command: [dist/server/services/sessions/src/main.js]
  baselines:
    <<: *service
    command: [dist/server/services/baselines/src/main.js]
  triage:
    <<: *service
    command: [dist/server/services/triage/src/main.js]
  companion:
    <<: *service
    command: [dist/server/services/companion/src/main.js]
  runs:
    <<: *service
    command: [dist/server/services/runs/src/main.js]
    networks: [inner, notifications]
    environment:
      <<: *settings
      MATINEE_PUBLIC_URL: http://localhost:5770
      MATINEE_SMTP_URL: ${SMTP_URL:-}
      MATINEE_SMTP_FROM: ${SMTP_FROM:-}
      # It sends notifications and is on the inner network, so all of the ports there are listed.
      MATINEE_INNER_ADDRESSES: &inner postgres:5432,nats:4222,minio:9000,grid:8080,grid:9090,recordings:8080,recordings:9090,sessions:8080,sessions:9090,baselines:8080,baselines:9090,runs:8080,runs:9090,triage:8080,agent:8080,companion:8080,companion:9090,localhost:8080,localhost:9090
  agent:
    <<: *service
    command: [dist/server/services/agent/src/main.js]
    networks: [inner, models]
    extra_hosts: ['host.docker.internal:host-gateway']
    environment:
      <<: *settings
      MATINEE_INNER_ADDRESSES: *inner

  runner:
    build: { context: ., target: runner }
    restart: unless-stopped
    read_only: true
    tmpfs: [/tmp]
    networks: [runners]
    extra_hosts: ['host.docker.internal:host-gateway']
    stop_grace_period: 70m
    environment:
      MATINEE_URL: http://gateway:8080
      MATINEE_TOKEN: ${RUNNER_TOKEN:?}

  postgres:
    image: docker.io/library/postgres:17-bookworm
    restart: unless-stopped
    networks: [inner]
    volumes: ['postgres:/var/lib/postgresql/data']
    environment:
      POSTGRES_USER: matinee
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?}
  nats:
    image: docker.io/library/nats:2.11-alpine
    restart: unless-stopped
    networks: [inner]
    volumes: ['nats:/data']
    command: [--jetstream, --store_dir, /data, --auth, '${NATS_TOKEN:?}']
  minio:
    image: quay.io/minio/minio:RELEASE.2025-09-07T16-13-09Z
    restart: unless-stopped
    networks: [inner]
    volumes: ['minio:/data']
    command: [server, /data]
    environment:
      MINIO_ROOT_USER: matinee
      MINIO_ROOT_PASSWORD: ${S3_SECRET_KEY:?}

networks:
  inner: { internal: true }
  runners: {}
  notifications: {}
  models: {}

volumes:
  postgres: {}
  nats: {}
  minio: {}

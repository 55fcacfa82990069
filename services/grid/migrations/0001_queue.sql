CREATE TABLE jobs (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  position bigserial NOT NULL,
  kind text NOT NULL,
  priority integer NOT NULL,
  engine text NOT NULL,
  labels jsonb NOT NULL,
  "needsSecrets" boolean NOT NULL,
  lock text,
  "heldLock" text,
  "traceParent" text,
  "maxAttempts" integer NOT NULL,
  attempt integer NOT NULL DEFAULT 0,
  "runnerId" text,
  "leaseUntil" timestamptz(3),
  "cancelRequested" boolean NOT NULL DEFAULT false,
  "unmatchedSince" timestamptz(3),
  "createdAt" timestamptz(3) NOT NULL DEFAULT now(),
  UNIQUE (namespace, "heldLock")
) WITH (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);
CREATE INDEX ON jobs (namespace, priority DESC, position) WHERE "runnerId" IS NULL;
CREATE INDEX ON jobs ("leaseUntil") WHERE "runnerId" IS NOT NULL;

CREATE TABLE turns (
  namespace text PRIMARY KEY,
  "servedAt" timestamptz(6) NOT NULL DEFAULT now()
);

CREATE TABLE runners (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  "streamId" text NOT NULL,
  name text NOT NULL,
  labels jsonb NOT NULL,
  engines text[] NOT NULL,
  slots integer NOT NULL,
  shared boolean NOT NULL,
  "isPrivate" boolean NOT NULL,
  state text NOT NULL,
  cpu double precision NOT NULL,
  memory double precision NOT NULL,
  "seenAt" timestamptz(3) NOT NULL
);

CREATE TABLE outbox (
  id text PRIMARY KEY,
  name text NOT NULL,
  payload text NOT NULL
);

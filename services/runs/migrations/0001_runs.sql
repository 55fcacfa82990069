CREATE TYPE "Status" AS ENUM ('queued', 'running', 'passed', 'failed', 'broken', 'cancelled');
CREATE TYPE "GridOrder" AS ENUM ('submit', 'cancel');

CREATE TABLE batches (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  settings text NOT NULL,
  "createdBy" text NOT NULL,
  "createdAt" timestamptz(3) NOT NULL DEFAULT now()
);

CREATE TABLE scripts (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  "batchId" text NOT NULL REFERENCES batches ON DELETE CASCADE,
  document text NOT NULL,
  versions jsonb NOT NULL
);
CREATE INDEX ON scripts ("batchId");

CREATE TABLE runs (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  "batchId" text NOT NULL REFERENCES batches ON DELETE CASCADE,
  "scriptId" text NOT NULL REFERENCES scripts ON DELETE CASCADE,
  "uiTestId" text,
  version integer,
  name text NOT NULL,
  engine text NOT NULL,
  "row" integer,
  "rowVars" text,
  seed text NOT NULL,
  retries integer NOT NULL DEFAULT 0,
  environment text,
  branch text,
  commit text,
  status "Status" NOT NULL DEFAULT 'queued',
  error text,
  "durationMs" double precision,
  flaky boolean NOT NULL DEFAULT false,
  "cancelRequested" boolean NOT NULL DEFAULT false,
  "createdAt" timestamptz(3) NOT NULL DEFAULT now(),
  "startedAt" timestamptz(3),
  "finishedAt" timestamptz(3)
);
CREATE INDEX ON runs (namespace, id);
CREATE INDEX ON runs (namespace, status, id);
CREATE INDEX ON runs (namespace, "uiTestId", id);
CREATE INDEX ON runs (namespace, branch, id);
CREATE INDEX ON runs (namespace, engine, id);
CREATE INDEX ON runs (namespace, environment, id);
CREATE INDEX ON runs (namespace, name);
CREATE INDEX ON runs ("batchId", status);
CREATE INDEX ON runs ("scriptId");

CREATE TABLE tries (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  "runId" text NOT NULL REFERENCES runs ON DELETE CASCADE,
  number integer NOT NULL,
  status "Status" NOT NULL DEFAULT 'queued',
  attempt integer NOT NULL DEFAULT 0,
  starts integer NOT NULL DEFAULT 0,
  runner text,
  needs text NOT NULL,
  "gridOrder" "GridOrder" DEFAULT 'submit',
  result text,
  UNIQUE ("runId", number)
);
CREATE INDEX ON tries (id) WHERE "gridOrder" IS NOT NULL;

CREATE TABLE artifacts (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  "tryId" text NOT NULL REFERENCES tries ON DELETE CASCADE,
  attempt integer NOT NULL,
  name text NOT NULL,
  "contentType" text NOT NULL,
  size integer NOT NULL,
  hash text NOT NULL,
  UNIQUE ("tryId", attempt, name)
);

CREATE TABLE outbox (
  id text PRIMARY KEY,
  name text NOT NULL,
  payload text NOT NULL
);

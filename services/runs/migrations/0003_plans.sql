CREATE TYPE "Part" AS ENUM ('setup', 'test', 'teardown');
ALTER TABLE runs ADD COLUMN part "Part", ADD COLUMN viewport text, ADD COLUMN held boolean NOT NULL DEFAULT false;
CREATE INDEX ON runs ("batchId", part, status) WHERE part IS NOT NULL;

CREATE TABLE plans (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  name text NOT NULL,
  definition text NOT NULL,
  "nextRunAt" timestamptz(3),
  "skippedAt" timestamptz(3),
  "updatedAt" timestamptz(3) NOT NULL DEFAULT now(),
  UNIQUE (namespace, name)
);
CREATE INDEX ON plans ("nextRunAt");

CREATE TYPE "Trigger" AS ENUM ('request', 'schedule', 'rerun');
CREATE TYPE "Outcome" AS ENUM ('passing', 'failing', 'cancelled');
CREATE TABLE plan_runs (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  "batchId" text UNIQUE REFERENCES batches ON DELETE CASCADE,
  "planId" text NOT NULL,
  name text NOT NULL,
  trigger "Trigger" NOT NULL,
  "rerunOf" text,
  line text,
  branch text,
  commit text,
  "failFast" boolean NOT NULL DEFAULT false,
  "shareSignIn" boolean NOT NULL DEFAULT false,
  "stoppedBy" text,
  error text,
  outcome "Outcome",
  failures text[] NOT NULL DEFAULT '{}',
  "createdBy" text NOT NULL,
  "createdAt" timestamptz(3) NOT NULL DEFAULT now(),
  "finishedAt" timestamptz(3)
);
CREATE INDEX ON plan_runs (namespace, "planId", id);
CREATE INDEX ON plan_runs (id) WHERE "finishedAt" IS NULL;

CREATE TABLE plan_sign_ins (
  namespace text NOT NULL,
  "batchId" text NOT NULL REFERENCES batches ON DELETE CASCADE,
  environment text NOT NULL,
  sealed bytea NOT NULL,
  PRIMARY KEY ("batchId", environment)
);

CREATE TYPE "ChannelKind" AS ENUM ('webhook', 'slack', 'email');
CREATE TYPE "Occasion" AS ENUM ('change', 'failure', 'always');
CREATE TABLE channels (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  name text NOT NULL,
  kind "ChannelKind" NOT NULL,
  "when" "Occasion" NOT NULL,
  enabled boolean NOT NULL,
  "planIds" text[] NOT NULL,
  recipients text[] NOT NULL,
  host text,
  sealed bytea NOT NULL
);

CREATE TYPE "DeliveryStatus" AS ENUM ('pending', 'delivered', 'failed');
CREATE TABLE deliveries (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  "channelId" text NOT NULL REFERENCES channels ON DELETE CASCADE,
  message text NOT NULL,
  status "DeliveryStatus" NOT NULL DEFAULT 'pending',
  attempts integer NOT NULL DEFAULT 0,
  detail text,
  "dueAt" timestamptz(3),
  "createdAt" timestamptz(3) NOT NULL DEFAULT now()
);
CREATE INDEX ON deliveries (namespace, id);
CREATE INDEX ON deliveries ("channelId", id);
CREATE INDEX ON deliveries ("dueAt");

CREATE TABLE pairings (
  hash text PRIMARY KEY,
  namespace text NOT NULL,
  "createdBy" text NOT NULL,
  "expiresAt" timestamptz(3) NOT NULL
);

CREATE TABLE devices (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  name text NOT NULL,
  "tokenHash" text NOT NULL UNIQUE,
  present boolean NOT NULL DEFAULT false,
  boot text NOT NULL DEFAULT '',
  about text NOT NULL DEFAULT '{}',
  health text,
  "bridgeId" text,
  "bridgeUntil" timestamptz(3),
  "attachmentId" text,
  "attachedBy" text,
  "attachedUntil" timestamptz(3),
  "listeningUntil" timestamptz(3),
  "audioSeq" integer NOT NULL DEFAULT 0,
  "audioBytes" bigint NOT NULL DEFAULT 0,
  "pairedBy" text NOT NULL,
  "pairedAt" timestamptz(3) NOT NULL DEFAULT now(),
  "seenAt" timestamptz(3) NOT NULL DEFAULT now()
);
CREATE INDEX ON devices (namespace, id);

-- A few seconds of sound are not worth the write-ahead log.
CREATE UNLOGGED TABLE audio_chunks (
  namespace text NOT NULL,
  "deviceId" text NOT NULL,
  seq integer NOT NULL,
  position bigint NOT NULL,
  rate integer NOT NULL,
  channels integer NOT NULL,
  data bytea NOT NULL,
  PRIMARY KEY ("deviceId", seq)
);

CREATE TYPE "Queue" AS ENUM ('control', 'run', 'load', 'install');
CREATE TYPE "JobStatus" AS ENUM ('queued', 'running', 'passed', 'failed', 'broken', 'cancelled');

CREATE TABLE jobs (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  "deviceId" text NOT NULL,
  "deviceName" text NOT NULL,
  queue "Queue" NOT NULL,
  name text NOT NULL,
  status "JobStatus" NOT NULL DEFAULT 'queued',
  sealed bytea,
  outline text NOT NULL,
  result text,
  reported boolean NOT NULL DEFAULT false,
  hash text,
  "limitMs" integer NOT NULL,
  deadline timestamptz(3) NOT NULL,
  "createdBy" text NOT NULL,
  "createdAt" timestamptz(3) NOT NULL DEFAULT now(),
  "startedAt" timestamptz(3),
  "finishedAt" timestamptz(3)
);
CREATE INDEX ON jobs (namespace, queue, id);
CREATE INDEX ON jobs ("deviceId", queue, id) WHERE status IN ('queued', 'running');
CREATE INDEX ON jobs (queue, "finishedAt");

CREATE TABLE clips (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  name text NOT NULL,
  "contentType" text NOT NULL,
  size integer NOT NULL,
  hash text NOT NULL,
  "runId" text REFERENCES jobs ON DELETE CASCADE,
  step integer,
  "createdAt" timestamptz(3) NOT NULL DEFAULT now(),
  UNIQUE ("runId", step)
);
CREATE INDEX ON clips (namespace, id);
CREATE INDEX ON clips (namespace, hash);

CREATE TABLE load_tests (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  sealed bytea NOT NULL,
  "createdAt" timestamptz(3) NOT NULL DEFAULT now()
);
CREATE INDEX ON load_tests (namespace, id);

CREATE TABLE crashes (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  "deviceId" text NOT NULL,
  "deviceName" text NOT NULL,
  key text NOT NULL,
  report text NOT NULL,
  "createdAt" timestamptz(3) NOT NULL DEFAULT now(),
  UNIQUE ("deviceId", key)
);
CREATE INDEX ON crashes (namespace, id);

CREATE TABLE usage (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  "deviceId" text NOT NULL,
  "deviceName" text NOT NULL,
  "busyMs" double precision NOT NULL DEFAULT 0,
  "attachedMs" double precision NOT NULL DEFAULT 0,
  passed integer NOT NULL DEFAULT 0,
  failed integer NOT NULL DEFAULT 0,
  broken integer NOT NULL DEFAULT 0
);
CREATE INDEX ON usage (namespace, id);

CREATE TABLE blobs (
  namespace text NOT NULL,
  hash text NOT NULL,
  size integer NOT NULL,
  "unusedSince" timestamptz(3),
  PRIMARY KEY (namespace, hash)
);
CREATE INDEX ON blobs ("unusedSince") WHERE "unusedSince" IS NOT NULL;

CREATE TABLE storage_room (
  namespace text PRIMARY KEY,
  bytes bigint NOT NULL
);

CREATE VIEW blob_uses AS
  SELECT namespace, hash FROM clips
  UNION ALL SELECT namespace, hash FROM jobs WHERE hash IS NOT NULL AND status IN ('queued', 'running');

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

CREATE VIEW blob_uses AS SELECT namespace, hash FROM artifacts;
CREATE INDEX ON artifacts (namespace, hash);
INSERT INTO blobs SELECT DISTINCT namespace, hash, size FROM artifacts;

CREATE TABLE policies (
  namespace text PRIMARY KEY,
  "runDays" integer,
  "artifactDays" integer,
  "quotaBytes" double precision
);

ALTER TABLE runs ADD "evidenceExpired" boolean NOT NULL DEFAULT false;
CREATE INDEX ON runs (namespace, "finishedAt") WHERE "finishedAt" IS NOT NULL AND NOT "evidenceExpired";
CREATE INDEX ON batches (namespace, "createdAt");

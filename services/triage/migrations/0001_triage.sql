CREATE TABLE pending (
  id text PRIMARY KEY,
  namespace text NOT NULL
);

CREATE TABLE outcomes (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  "batchId" text NOT NULL,
  "testKey" text NOT NULL,
  "uiTestId" text,
  file text,
  name text NOT NULL,
  engine text NOT NULL,
  environment text,
  branch text,
  series text NOT NULL,
  tries integer NOT NULL,
  passed boolean NOT NULL,
  "errorClass" text,
  signature text,
  "causeKind" text,
  cause text,
  "hasVideo" boolean NOT NULL,
  "hasTrace" boolean NOT NULL,
  "finishedAt" timestamptz(3) NOT NULL
);
CREATE INDEX ON outcomes (namespace, "finishedAt");
CREATE INDEX ON outcomes (namespace, "batchId");
CREATE INDEX ON outcomes (namespace, signature) WHERE signature IS NOT NULL;

CREATE TYPE status AS ENUM ('active', 'pending', 'superseded', 'rejected');

CREATE TABLE baselines (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  "uiTestId" text NOT NULL,
  "testName" text NOT NULL,
  "stepKey" text NOT NULL,
  title text NOT NULL,
  browser text NOT NULL,
  viewport text NOT NULL,
  device text NOT NULL,
  os text NOT NULL,
  branch text NOT NULL,
  status status NOT NULL,
  source text NOT NULL,
  hash text NOT NULL,
  width integer NOT NULL,
  height integer NOT NULL,
  threshold double precision NOT NULL,
  masks text NOT NULL DEFAULT '[]',
  "runId" text,
  "comparedToId" text,
  "diffHash" text,
  difference text,
  signature text,
  "createdAt" timestamp(3) NOT NULL DEFAULT now(),
  "decidedBy" text,
  "decidedAt" timestamp(3),
  "endedAt" timestamp(3),
  "closedAt" timestamp(3)
);
-- By their hashes, because long names would not fit in an index row.
CREATE UNIQUE INDEX ON baselines
  (namespace, "uiTestId", md5("stepKey"), browser, viewport, md5(device), os, md5(branch), status)
  WHERE status IN ('active', 'pending');
CREATE INDEX ON baselines (namespace, "uiTestId");
CREATE INDEX ON baselines (namespace, status, id);
CREATE INDEX ON baselines (namespace, hash);
CREATE INDEX ON baselines (namespace, "diffHash");

CREATE TABLE images (
  namespace text NOT NULL,
  hash text NOT NULL,
  size integer NOT NULL,
  "storedAt" timestamp(3) NOT NULL DEFAULT now(),
  PRIMARY KEY (namespace, hash)
);

CREATE TABLE decisions (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  action text NOT NULL,
  summary text NOT NULL,
  moves text NOT NULL,
  "decidedBy" text NOT NULL,
  "decidedAt" timestamp(3) NOT NULL DEFAULT now(),
  "undoneBy" text
);
CREATE INDEX ON decisions (namespace, id);

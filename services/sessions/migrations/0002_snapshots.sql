CREATE TABLE snapshots (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  name text NOT NULL,
  app text NOT NULL,
  size integer,
  sealed bytea,
  "createdBy" text NOT NULL,
  "createdAt" timestamptz(3) NOT NULL DEFAULT now()
);
CREATE INDEX ON snapshots (namespace, id);

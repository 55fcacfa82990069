CREATE TABLE tests (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  name text NOT NULL,
  folder text NOT NULL,
  platform text NOT NULL,
  tags text[] NOT NULL,
  "stepCount" integer NOT NULL,
  version integer NOT NULL,
  "latestVersion" integer NOT NULL,
  "createdAt" timestamptz(3) NOT NULL DEFAULT now(),
  "updatedAt" timestamptz(3) NOT NULL,
  "deletedAt" timestamptz(3)
);
CREATE INDEX ON tests (namespace, name, id);
CREATE INDEX ON tests (namespace, "updatedAt", id);

CREATE TABLE test_versions (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  "testId" text NOT NULL REFERENCES tests ON DELETE CASCADE,
  number integer NOT NULL,
  document text NOT NULL,
  "createdBy" text NOT NULL,
  "createdAt" timestamptz(3) NOT NULL DEFAULT now(),
  UNIQUE ("testId", number)
);

CREATE TABLE files (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  name text NOT NULL,
  "contentType" text NOT NULL,
  size integer NOT NULL,
  hash text NOT NULL,
  "createdAt" timestamptz(3) NOT NULL DEFAULT now(),
  UNIQUE (namespace, name, hash)
);

CREATE TABLE environments (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  name text NOT NULL,
  document text NOT NULL,
  "updatedAt" timestamptz(3) NOT NULL,
  UNIQUE (namespace, name)
);

CREATE TABLE secrets (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  name text NOT NULL,
  sealed bytea NOT NULL,
  origins text[] NOT NULL,
  "updatedAt" timestamptz(3) NOT NULL,
  UNIQUE (namespace, name)
);

CREATE TABLE profiles (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  name text NOT NULL,
  "baseUrl" text NOT NULL,
  model text NOT NULL,
  sealed bytea,
  "isDefault" boolean NOT NULL,
  vision boolean NOT NULL,
  sees boolean,
  "whyBlind" text,
  "maxSteps" integer NOT NULL,
  "maxTokens" integer NOT NULL,
  "maxSeconds" integer NOT NULL,
  "updatedAt" timestamptz(3) NOT NULL,
  UNIQUE (namespace, name)
);

CREATE TABLE calls (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  "profileId" text NOT NULL,
  "tryId" text,
  "inputTokens" integer NOT NULL,
  "outputTokens" integer NOT NULL,
  "createdAt" timestamptz(3) NOT NULL DEFAULT now()
);
CREATE INDEX ON calls (namespace, "createdAt");
CREATE INDEX ON calls ("tryId") WHERE "tryId" IS NOT NULL;

CREATE TABLE documents (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  path text NOT NULL,
  text text NOT NULL,
  version integer NOT NULL DEFAULT 1,
  "updatedBy" text NOT NULL,
  "updatedAt" timestamptz(3) NOT NULL,
  UNIQUE (namespace, path)
);

CREATE TABLE kept (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  path text NOT NULL,
  hash text NOT NULL,
  document text NOT NULL,
  "usedAt" timestamptz(3) NOT NULL DEFAULT now(),
  UNIQUE (namespace, hash)
);

CREATE TABLE conversations (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  kind text NOT NULL,
  name text NOT NULL,
  status text NOT NULL,
  error text,
  request text NOT NULL,
  phases text NOT NULL DEFAULT '[]',
  "sessionId" text,
  revision integer NOT NULL DEFAULT 0,
  "inputTokens" integer NOT NULL DEFAULT 0,
  "outputTokens" integer NOT NULL DEFAULT 0,
  "cancelRequested" boolean NOT NULL DEFAULT false,
  "tryId" text UNIQUE,
  "needsTidying" boolean NOT NULL DEFAULT false,
  "createdBy" text NOT NULL,
  "createdAt" timestamptz(3) NOT NULL DEFAULT now(),
  "seenAt" timestamptz(3) NOT NULL DEFAULT now(),
  "finishedAt" timestamptz(3)
);
CREATE INDEX ON conversations (namespace, id);
CREATE INDEX ON conversations (status) WHERE status IN ('queued', 'running');
CREATE INDEX ON conversations (id) WHERE "needsTidying";

CREATE TABLE entries (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  "conversationId" text NOT NULL REFERENCES conversations ON DELETE CASCADE,
  revision integer NOT NULL,
  document text NOT NULL,
  picture bytea
);
CREATE INDEX ON entries ("conversationId", revision);

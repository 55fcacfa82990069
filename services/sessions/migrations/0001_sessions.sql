CREATE TYPE "SessionStatus" AS ENUM ('starting', 'open', 'ended');

CREATE TABLE sessions (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  status "SessionStatus" NOT NULL DEFAULT 'starting',
  "endReason" text,
  settings text NOT NULL,
  recording text NOT NULL,
  revision integer NOT NULL DEFAULT 0,
  unsaved boolean NOT NULL DEFAULT false,
  "draftSecrets" text[] NOT NULL DEFAULT '{}',
  files text[] NOT NULL DEFAULT '{}',
  "createdBy" text NOT NULL,
  "createdAt" timestamptz(3) NOT NULL DEFAULT now(),
  "activeAt" timestamptz(3) NOT NULL DEFAULT now()
);
CREATE INDEX ON sessions (namespace, id);
CREATE INDEX ON sessions (status, "activeAt");

CREATE TABLE sign_ins (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  name text NOT NULL,
  origins text[] NOT NULL,
  sealed bytea NOT NULL,
  "createdBy" text NOT NULL,
  "createdAt" timestamptz(3) NOT NULL DEFAULT now()
);
CREATE INDEX ON sign_ins (namespace, id);

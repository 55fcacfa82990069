CREATE TYPE "Role" AS ENUM ('admin', 'editor', 'viewer', 'runner');
CREATE TYPE "TokenKind" AS ENUM ('api', 'cookie', 'link');

CREATE TABLE namespaces (
  id text PRIMARY KEY,
  "createdAt" timestamptz(3) NOT NULL DEFAULT now()
);

-- A namespace's name becomes a folder's, where case may not count.
CREATE UNIQUE INDEX ON namespaces (lower(id));

CREATE TABLE users (
  id text PRIMARY KEY,
  name text NOT NULL,
  global boolean NOT NULL DEFAULT false,
  "createdAt" timestamptz(3) NOT NULL DEFAULT now()
);

CREATE TABLE memberships (
  namespace text NOT NULL,
  "userId" text NOT NULL REFERENCES users ON DELETE CASCADE,
  role "Role" NOT NULL,
  PRIMARY KEY ("userId", namespace)
);

CREATE TABLE tokens (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  kind "TokenKind" NOT NULL,
  hash text NOT NULL UNIQUE,
  name text NOT NULL,
  role "Role" NOT NULL,
  global boolean NOT NULL DEFAULT false,
  "userId" text REFERENCES users ON DELETE CASCADE,
  "parentId" text REFERENCES tokens ON DELETE CASCADE,
  "expiresAt" timestamptz(3),
  "createdAt" timestamptz(3) NOT NULL DEFAULT now()
);
CREATE INDEX ON tokens ("parentId");

ALTER TYPE "TokenKind" ADD VALUE 'reset';
ALTER TABLE users ADD COLUMN email text UNIQUE, ADD COLUMN "passwordHash" text, ADD COLUMN subject text UNIQUE;
CREATE INDEX ON memberships (namespace);
CREATE INDEX ON tokens ("userId");

CREATE TABLE invitations (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  email text NOT NULL,
  role "Role" NOT NULL,
  hash text NOT NULL UNIQUE,
  "invitedBy" text NOT NULL,
  "expiresAt" timestamptz(3) NOT NULL,
  UNIQUE (email, namespace)
);

-- In the form that rate-limiter-flexible needs.
CREATE TABLE sign_in_attempts (key varchar(255) PRIMARY KEY, points integer NOT NULL DEFAULT 0, expire bigint);

CREATE TABLE audit (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  at timestamptz(3) NOT NULL DEFAULT now(),
  actor text NOT NULL,
  "actorId" text NOT NULL,
  action text NOT NULL,
  path text NOT NULL,
  subject text,
  status integer,
  address text NOT NULL
);
CREATE INDEX ON audit (namespace, id);
CREATE INDEX ON audit (at);

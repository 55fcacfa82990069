CREATE TABLE device_leases (
  id text PRIMARY KEY,
  namespace text NOT NULL,
  name text NOT NULL,
  app text NOT NULL,
  device text NOT NULL,
  held text UNIQUE,
  status text NOT NULL DEFAULT 'pending',
  "holdTaskId" text NOT NULL,
  "ttlHours" integer NOT NULL,
  "createdBy" text NOT NULL,
  "createdAt" timestamptz(3) NOT NULL DEFAULT now(),
  "expiresAt" timestamptz(3) NOT NULL
);
CREATE INDEX ON device_leases (namespace, id);
CREATE INDEX ON device_leases ("holdTaskId");

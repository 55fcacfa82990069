ALTER TABLE turns ADD COLUMN "parallelRuns" integer, ADD COLUMN "liveSessions" integer;
ALTER TABLE jobs ADD COLUMN seat integer;
CREATE UNIQUE INDEX ON jobs (namespace, kind, seat) WHERE seat IS NOT NULL;
CREATE INDEX ON jobs (namespace, kind) WHERE "runnerId" IS NOT NULL;

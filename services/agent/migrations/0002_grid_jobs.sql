ALTER TABLE conversations
  ADD COLUMN "jobId" text UNIQUE,
  ADD COLUMN "hasGridOrder" boolean NOT NULL DEFAULT false;
CREATE INDEX ON conversations (id) WHERE "hasGridOrder";

-- Whatever is unfinished gets a job, which runs it if it was queued, and otherwise ends it.
UPDATE conversations SET "jobId" = coalesce("tryId", id), "hasGridOrder" = true
WHERE status IN ('queued', 'running') OR "needsTidying";

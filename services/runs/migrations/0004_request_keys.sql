ALTER TABLE batches ADD COLUMN "requestKey" text, ADD COLUMN "requestHash" text;
CREATE UNIQUE INDEX ON batches (namespace, "requestKey") WHERE "requestKey" IS NOT NULL;

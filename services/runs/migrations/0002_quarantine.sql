ALTER TABLE runs ADD COLUMN "testKey" text, ADD COLUMN file text, ADD COLUMN series text, ADD COLUMN quarantine jsonb;
UPDATE runs SET "testKey" = coalesce("uiTestId", "scriptId"), series = "scriptId";
ALTER TABLE runs ALTER COLUMN "testKey" SET NOT NULL, ALTER COLUMN series SET NOT NULL;
CREATE INDEX ON runs (namespace, "testKey", id);
CREATE INDEX ON runs (namespace, "finishedAt") WHERE "finishedAt" IS NOT NULL;

CREATE TABLE quarantines (
  namespace text NOT NULL,
  "testKey" text NOT NULL,
  name text NOT NULL,
  owner text NOT NULL,
  reason text,
  "expiresAt" timestamptz(3) NOT NULL,
  "createdBy" text NOT NULL,
  PRIMARY KEY (namespace, "testKey")
);

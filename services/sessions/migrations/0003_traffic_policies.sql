CREATE TABLE traffic_policies (
  namespace text PRIMARY KEY,
  "captureEnabled" boolean NOT NULL DEFAULT true,
  "retentionDays" integer NOT NULL DEFAULT 0
);

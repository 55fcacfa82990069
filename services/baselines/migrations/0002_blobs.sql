CREATE TABLE blobs (
  namespace text NOT NULL,
  hash text NOT NULL,
  size integer NOT NULL,
  "unusedSince" timestamptz(3),
  PRIMARY KEY (namespace, hash)
);
CREATE INDEX ON blobs ("unusedSince") WHERE "unusedSince" IS NOT NULL;

CREATE TABLE storage_room (
  namespace text PRIMARY KEY,
  bytes bigint NOT NULL
);

CREATE VIEW blob_uses AS
  SELECT namespace, hash FROM baselines UNION ALL SELECT namespace, "diffHash" FROM baselines;
INSERT INTO blobs SELECT namespace, hash, size FROM images;
DROP TABLE images;

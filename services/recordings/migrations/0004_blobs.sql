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

CREATE VIEW blob_uses AS SELECT namespace, hash FROM files;
CREATE INDEX ON files (namespace, hash);
INSERT INTO blobs SELECT DISTINCT namespace, hash, size FROM files;

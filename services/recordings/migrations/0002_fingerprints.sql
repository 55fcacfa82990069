CREATE TABLE fingerprints (
  namespace text NOT NULL,
  "testId" text NOT NULL REFERENCES tests ON DELETE CASCADE,
  slot text NOT NULL,
  document text NOT NULL,
  PRIMARY KEY ("testId", slot)
);

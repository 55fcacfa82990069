CREATE TABLE outbox (
  id text PRIMARY KEY,
  name text NOT NULL,
  payload text NOT NULL
);

-- A Markdown try used to reach the agent service as an event. One that still waits now goes to the grid.
UPDATE tries SET "gridOrder" = 'submit'
WHERE status = 'queued' AND "gridOrder" IS NULL AND needs LIKE '%"markdown":%'
  AND "runId" IN (SELECT id FROM runs WHERE NOT held);

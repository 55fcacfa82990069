/** Adds a query's rows to today's usage. Its columns are those of `gained`. */
export const addUsageSql = (query: string): string => `
  INSERT INTO usage (id, namespace, "deviceId", "deviceName", "busyMs", "attachedMs", passed, failed, broken)
  SELECT to_char(now(), 'YYYY-MM-DD ') || device, gained.*
  FROM (${query}) AS gained (namespace, device, name, busy, attached, passed, failed, broken)
  ON CONFLICT (id) DO UPDATE SET
    "busyMs" = usage."busyMs" + excluded."busyMs", "attachedMs" = usage."attachedMs" + excluded."attachedMs",
    passed = usage.passed + excluded.passed, failed = usage.failed + excluded.failed, broken = usage.broken + excluded.broken`;

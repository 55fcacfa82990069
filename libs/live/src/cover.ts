import { Redactor } from '@matinee/guard';
import type { Driver, Secret } from '@matinee/replay';

/** Paints over stored secrets on the live screen, where people who may not read them watch. */
export function coverFor(driver: Driver): (secrets: Record<string, Secret>) => Promise<void> {
  const covered = new Set<string>();
  return async (secrets) => {
    const values = Object.values(secrets).flatMap(({ value }) => (covered.has(value) ? [] : value));
    if (values.length === 0) return;
    for (const value of values) covered.add(value);
    await driver.cover?.start(values, new Redactor(values).expressions);
  };
}

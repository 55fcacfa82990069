import type { Health } from './schemas.ts';

const byHeat: Record<Health['thermal'], number> = {
  none: 50,
  light: 25,
  moderate: 10,
  severe: 0,
  critical: 0,
};

/** How many users of a load job a phone can bear. */
export function maxUsersOf({ battery, charging, thermal }: Health): number {
  const byBattery = charging || battery >= 50 ? Infinity : battery >= 20 ? 10 : 0;
  return Math.min(byHeat[thermal], byBattery);
}

export const minuteMs = 60_000;
export const hourMs = 60 * minuteMs;
export const dayMs = 24 * hourMs;

export const daysAgo = (days: number): Date => new Date(Date.now() - days * dayMs);
export const daysFromNow = (days: number): Date => daysAgo(-days);

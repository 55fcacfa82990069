export * from './attempts.ts';
export * from './events.ts';
export * from './generated/matinee/v1/common.ts';
export * from './generated/matinee/v1/grid.ts';
export * from './generated/matinee/v1/recordings.ts';
export * from './generated/matinee/v1/runner.ts';
export * from './generated/matinee/v1/sessions.ts';
export * from './jobs.ts';

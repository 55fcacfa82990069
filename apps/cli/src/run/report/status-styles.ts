/** How the state of a run or a step shows in a terminal. */
export const statusStyles = {
  passed: { mark: '✓', colour: 'green' },
  failed: { mark: '✗', colour: 'red' },
  broken: { mark: '!', colour: 'magenta' },
  cancelled: { mark: '-', colour: 'yellow' },
  skipped: { mark: '-', colour: 'dim' },
  queued: { mark: '·', colour: 'dim' },
  pending: { mark: '·', colour: 'dim' },
  running: { mark: '·', colour: 'dim' },
} as const;

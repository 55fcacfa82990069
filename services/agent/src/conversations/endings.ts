import { asRefusal, internalError, type Log } from '@matinee/service-kit';
import { ModelFault } from '../models/reply.ts';
import type { Summary } from './schemas.ts';

export interface Ending {
  status: Summary['status'];
  error?: string;
}

export class Cancelled extends Error {
  constructor() {
    super('It was stopped');
  }
}

export class ReplicaStopped extends ModelFault {
  constructor() {
    super('The agent service stopped before this was done');
  }
}

export function endingFor(error: unknown, log: Log): Ending {
  if (error instanceof Cancelled) return { status: 'cancelled', error: error.message };
  const known = error instanceof ModelFault ? error : asRefusal(error);
  if (!known) log.error({ err: error }, 'A conversation failed');
  return { status: 'broken', error: (known ?? internalError).message };
}

import type { Refusal } from '../errors.ts';

export interface WorkerCall {
  /** The URL of a module, and the name of a function that it exports. */
  module: string;
  name: string;
  parameters: unknown[];
}

export type WorkerReply =
  | { value: unknown }
  | { refusal: Pick<Refusal, 'status' | 'code' | 'message' | 'problems'> }
  | { error: unknown };

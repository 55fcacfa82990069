import { lacksMark } from './protocol.ts';

/** Makes the driver refuse the step, by the name of this capability. */
export function lacks(capability: string): never {
  throw new Error(`${lacksMark}${capability}`);
}

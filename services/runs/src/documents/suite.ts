/** What a batch's settings say of the outside suite that reported it. */
export interface SuiteSettings {
  name: string;
  tool: string;
  /** The number of each file's shard. It is stored so that every shard gets the same split. */
  split?: [file: string, shard: number][];
}

/** A suite's batch has a plan's run, and so its outcome and notifications. No plan has such an id. */
export const suitePlanPrefix = 'suite:';

export const isSuite = ({ planId }: { planId: string }): boolean =>
  planId.startsWith(suitePlanPrefix);

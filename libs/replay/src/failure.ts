import { AppFault } from './driver/driver.ts';

export interface Difference {
  expected?: string;
  actual?: string;
}

/** The app did something other than what a step expects. Any other error makes the run `broken`. */
export class StepFailure extends AppFault {
  constructor(
    message: string,
    readonly difference: Difference = {},
  ) {
    super(message);
  }
}

/** Fails its step and the run, but the steps after it still run. */
export class SoftFailure extends StepFailure {}

/** Ends the steps from outside, whatever their `allowFail` says. */
export class Cancellation extends Error {
  constructor() {
    super('The run was cancelled');
  }
}

import { facet } from '@matinee/replay';
import type { NetworkRule } from '@matinee/steps';
import type { StepExecutor } from '../acting/step-executor.ts';
import type { SessionContext } from '../context.ts';

/** The network rules of a session, which can change while it is open. */
export class Mocks {
  private rules: NetworkRule[];

  constructor(
    private readonly context: SessionContext,
    private readonly executor: StepExecutor,
  ) {
    this.rules = context.job.networkRules ?? [];
  }

  async replace(rules: NetworkRule[]): Promise<void> {
    await this.apply(rules);
    this.rules = rules;
  }

  /** Until the next call, and ahead of the session's own rules. */
  block(patterns: string[]): Promise<void> {
    const blocks = patterns.map((urlPattern) => ({ urlPattern, action: 'block' as const }));
    return this.apply([...blocks, ...this.rules]);
  }

  private async apply(rules: NetworkRule[]): Promise<void> {
    const { driver } = this.context;
    if (driver.device && !driver.traffic)
      throw new Error(
        'Start the session with "networkRules" or "captureTraffic", so that the device has a proxy',
      );
    const { replaceRules } = driver.traffic ?? facet(driver, 'network');
    if (!replaceRules)
      throw new Error(`The engine "${driver.engine}" can't change network rules in a session`);
    await replaceRules(this.executor.expandRules(rules));
  }
}

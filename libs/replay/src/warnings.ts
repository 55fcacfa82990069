import { clip } from '@matinee/basics';
import type { Warning } from '@matinee/results';
import type { Driver } from './driver/driver.ts';
import { maxShown } from './wording.ts';

const maxWarnings = 50;

export function thrownMessage(exception: string): string {
  const [thrown = ''] = exception.slice(0, 2 * maxShown).split(/\n\s*(?:at |\S*@\S+:\d)/, 1);
  return `The page threw ${clip(thrown, maxShown)}`;
}

/** Passes on each kind of trouble once. */
export class Warnings {
  /** The running step, in words. */
  step?: string;
  private readonly said = new Set<string>();

  constructor(
    driver: Driver,
    private readonly listener?: (warning: Warning) => void,
  ) {
    driver.console?.onEntry(({ level, text }) => {
      if (level === 'exception') this.add({ kind: 'exception', message: thrownMessage(text) });
    });
  }

  readonly add = (warning: Warning): void => {
    if (this.said.size >= maxWarnings || this.said.has(warning.message)) return;
    this.said.add(warning.message);
    this.listener?.({ step: this.step, ...warning });
  };
}

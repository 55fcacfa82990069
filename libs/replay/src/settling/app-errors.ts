import type { Warning } from '@matinee/results';
import { describeStep, type Step, type StepOf } from '@matinee/steps';
import type { Driver } from '../driver/driver.ts';
import { StepFailure } from '../failure.ts';
import {
  addressOf,
  isCall,
  isWrite,
  type Journal,
  labelOf,
  type RequestEntry,
} from '../journal.ts';
import { LateFailure } from '../step-record.ts';
import type { PendingWork } from './pending.ts';

const maxKept = 1000;

/** An app that backs off tries again within this. */
const retryMs = 3000;

const isCutOff = ({ status = 0, failure, isCancelled }: RequestEntry): boolean =>
  failure !== undefined && !isCancelled && status < 300;

const outcomeOf = ({ status = 0, failure }: RequestEntry): string =>
  failure !== undefined && status < 300 ? `failed: ${failure}` : `answered ${status}`;

/** A form gets a new boundary each time that it is sent. */
function bodyOf({ exchange }: RequestEntry): string {
  const boundary = /boundary="?([^";]+)/.exec(exchange.headers['content-type'] ?? '')?.[1];
  const body = exchange.body() ?? '';
  return boundary === undefined ? body : body.replaceAll(boundary, '');
}

/** The parameters that say what a write is about. Others, such as a time, change in a retry. */
const subjectOf = ({ exchange }: RequestEntry): string =>
  [...(URL.parse(exchange.url)?.searchParams ?? [])]
    .filter(([name]) => /(ids?|key|name)$/i.test(name) && !/request|trace|nonce/i.test(name))
    .join();

function isBrokenImage({ exchange, status, isCancelled, contentType }: RequestEntry): boolean {
  if (exchange.resourceType !== 'image' || /\/favicon[^/]*$/.test(exchange.url)) return false;
  if (status === undefined) return !isCancelled;
  // An app with its own routing answers any missing file with its page.
  return status >= 400 || (status === 200 && (contentType ?? '').startsWith('text/html'));
}

/** The requests that went wrong. They are judged when the steps end, since a retry or a later step may excuse one. */
export class AppErrors {
  private troubled: RequestEntry[] = [];

  constructor(
    private readonly driver: Driver,
    private readonly journal: Journal,
    private readonly work: PendingWork,
  ) {
    journal.onOutcome((entry) => {
      const isTrouble = this.isError(entry) || isBrokenImage(entry);
      if (
        isTrouble &&
        !this.troubled.includes(entry) &&
        this.troubled.length < maxKept &&
        !driver.network?.isRuled(entry.exchange)
      )
        this.troubled.push(entry);
    });
  }

  /** What happened before these steps, as under a person's hand in a live session, is not theirs. */
  forget(): void {
    this.troubled = [];
  }

  /** Whether a write has just failed in a way that apps answer with another try. */
  get mayBeRepeated(): boolean {
    return this.troubled.some((entry) => {
      const record = this.work.actionBehind(entry)?.record;
      const isRecent = performance.now() - (entry.endedAt ?? 0) < retryMs;
      return (
        record &&
        isRecent &&
        isWrite(entry) &&
        isCall(entry) &&
        entry.status !== 500 &&
        !this.isExpected(entry, record, []) &&
        !this.isRepeated(entry)
      );
    });
  }

  /** `unreached` are steps that a failure kept from running, and that might have expected an error. */
  judge(firstAction: number, unreached: Step[]): { failures: LateFailure[]; warnings: Warning[] } {
    const failures: LateFailure[] = [];
    const warnings: Warning[] = [];
    const checks = unreached.filter((step) => step.type === 'assertResponse');
    for (const entry of this.troubled.splice(0)) {
      const action = this.work.actionBehind(entry);
      if (!action || action.number < firstAction) continue;
      const { record } = action;
      // An exercise reports what it finds by itself.
      if (record.step.type === 'exercise' || this.isExpected(entry, record, checks)) continue;
      const what = `${labelOf(entry)} ${outcomeOf(entry)}`;
      const step = describeStep(record.step);
      if (entry.exchange.resourceType === 'image') {
        const how = entry.status === 200 ? 'answered with a page' : outcomeOf(entry);
        const message = `The image ${addressOf(entry)} ${how}`;
        warnings.push({ kind: 'brokenImage', message, step });
      } else if (!isWrite(entry) && entry.exchange.resourceType !== 'document')
        warnings.push({ kind: 'serverError', message: what, step });
      else if (!this.isRepeated(entry)) {
        const allowing = `allowErrors: [${JSON.stringify(patternFor(entry))}]`;
        const cause = new StepFailure(
          `${what}. If the test expects that, add this to the step or the test: ${allowing}`,
          { expected: 'no error of the app', actual: what },
        );
        failures.push(new LateFailure(record, cause));
      }
    }
    return { failures, warnings };
  }

  private isError(entry: RequestEntry): boolean {
    const { exchange, status = 0 } = entry;
    const isError = status >= 500 || (isWrite(entry) && isCutOff(entry));
    return isError && !isBeacon(entry) && this.journal.sites.has(exchange.url);
  }

  private isExpected(
    entry: RequestEntry,
    { step, allowErrors }: LateFailure['record'],
    checks: StepOf<'assertResponse'>[],
  ): boolean {
    const { exchange, status } = entry;
    const isAskedFor = 'status' in step && step.status === status && !isWrite(entry);
    const isAllowed = allowErrors.some((pattern) =>
      [exchange.url, addressOf(entry)].some((url) => this.driver.network?.matches(pattern, url)),
    );
    const mayBeChecked = checks.some(
      (check) =>
        check.status === status && (check.url.includes('{{') || exchange.url.includes(check.url)),
    );
    // An app that tries again gets the same error, of which a step checks only the latest.
    const isChecked = this.journal.requests.some(
      (other) =>
        other.isExpected &&
        other.status === status &&
        labelOf(other) === labelOf(entry) &&
        (other === entry || (bodyOf(other) === bodyOf(entry) && this.followsFrom(other, entry))),
    );
    return isAskedFor || isAllowed || mayBeChecked || isChecked;
  }

  /** What a later step sends again is another write, and doesn't make up for the lost one. */
  private isRepeated(entry: RequestEntry): boolean {
    return (
      isWrite(entry) &&
      this.journal.requests.some(
        (other) =>
          other.number > entry.number &&
          (other.status ?? 400) < 400 &&
          !isCutOff(other) &&
          labelOf(other) === labelOf(entry) &&
          subjectOf(other) === subjectOf(entry) &&
          bodyOf(other) === bodyOf(entry) &&
          (this.work.isPolled(other) ||
            this.work.bodyKeyOf(other) === this.work.bodyKeyOf(entry)) &&
          this.followsFrom(other, entry),
      )
    );
  }

  private followsFrom(one: RequestEntry, other: RequestEntry): boolean {
    const { work } = this;
    return work.isPolled(one) || work.actionBehind(one) === work.actionBehind(other);
  }
}

const isBeacon = ({ exchange }: RequestEntry): boolean =>
  /^(ping|beacon|cspreport|report)/.test(exchange.resourceType);

/** Its path, with a star for each id and for what a pattern would read as more than text. */
function patternFor({ exchange }: RequestEntry): string {
  const segments = (URL.parse(exchange.url)?.pathname ?? '/').split('/');
  const path = segments.map((part) => (/^\d+$|^[\da-f-]{16,}$|[*{}\\]/i.test(part) ? '*' : part));
  return `**${path.join('/')}`;
}

import type { RunStatus } from '@matinee/results';
import { anyList, jsonCodec, outlineOf } from '@matinee/steps';
import { z } from 'zod';

export type Change = 'started-failing' | 'new-failures' | 'recovered';

/** What is sent. A webhook gets it as it is, and Slack and e-mail get it in words. */
export interface Message {
  event: 'plan.finished' | 'suite.finished' | 'test';
  namespace: string;
  /** Null where the result is what it was. */
  change: Change | null;
  /** Or the suite that another tool ran. */
  plan: { id: string; name: string };
  run: {
    id: string;
    url?: string;
    status: RunStatus;
    blocks: boolean;
    counts: Partial<Record<RunStatus, number>>;
    trigger: string;
    branch?: string;
    commit?: string;
    error?: string;
    finishedAt: string;
  };
  /** The first of those that block, and how many there are in all. */
  failures: Failure[];
  failureCount: number;
}

export const messageCodec = jsonCodec(
  'notification',
  outlineOf<Message>({
    plan: z.object({ name: z.string() }),
    run: z.object({}),
    failures: anyList,
  }),
);

interface Failure {
  name: string;
  status: RunStatus;
  engine: string;
  environment?: string;
  viewport?: string;
  device?: string;
  row?: number;
  error?: string;
  /** The likeliest, as triage gives it. */
  cause?: string;
  url?: string;
}

/** A line break in a name could otherwise pose as a line of ours. */
function oneLine(text: string, maxLength = 300): string {
  const characters = Array.from(text.replaceAll(/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}]+/gu, ' '));
  return characters.slice(0, maxLength).join('') + (characters.length > maxLength ? '…' : '');
}

const changes: Record<Change, string> = {
  'started-failing': 'is failing',
  'new-failures': 'has new failures',
  recovered: 'passes again',
};

export function headlineOf({ event, change, plan, run }: Message): string {
  if (event === 'test') return 'A test message from Matinee';
  const state = change ? changes[change] : run.blocks ? 'is still failing' : 'passed';
  const branch = run.branch ? ` on ${oneLine(run.branch, 100)}` : '';
  const kind = event === 'suite.finished' ? 'Suite' : 'Plan';
  return `${kind} "${oneLine(plan.name, 150)}" ${state}${branch}`;
}

function summaryOf({ event, run }: Message): string {
  if (event === 'test') return 'Results of plans will arrive here.';
  if (run.error) return `It couldn't start: ${oneLine(run.error, 1000)}`;
  const counts = Object.entries(run.counts).map(([status, count]) => `${count} ${status}`);
  const commit = run.commit ? ` Commit ${oneLine(run.commit, 40)}.` : '';
  return `${counts.join(', ')}.${commit} Ended ${run.finishedAt.slice(0, 16).replace('T', ' ')} UTC.`;
}

function failureLines({ failures, failureCount }: Message): string[] {
  const lines = failures.map(
    ({ name, status, engine, environment, viewport, device, row, error, cause }) => {
      const conditions = [engine, environment, viewport, device, row && `row ${row}`]
        .filter(Boolean)
        .join(', ');
      return `• ${oneLine(name)} (${oneLine(conditions)}): ${oneLine(cause ?? error ?? status)}`;
    },
  );
  const more = failureCount - failures.length;
  return more > 0 ? [...lines, `And ${more} more.`] : lines;
}

export function asEmail(message: Message): { subject: string; text: string } {
  const { url } = message.run;
  const paragraphs = [
    headlineOf(message),
    summaryOf(message),
    failureLines(message).join('\n'),
    url,
  ];
  return { subject: headlineOf(message), text: `${paragraphs.filter(Boolean).join('\n\n')}\n` };
}

/** Slack reads `<…>` as a mention or a link, and has these three escapes only. */
const forSlack = (text: string): string =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

export function asSlack(message: Message): object {
  const { url } = message.run;
  const lines = [headlineOf(message), summaryOf(message), ...failureLines(message)];
  const link = { type: 'mrkdwn', text: `<${url}|Open the report>`, verbatim: true };
  return {
    text: forSlack(headlineOf(message)),
    mrkdwn: false,
    unfurl_links: false,
    blocks: [
      // A section holds 3,000 characters.
      ...lines.map((line) => ({
        type: 'section',
        text: { type: 'plain_text', text: forSlack(line).slice(0, 3000), emoji: false },
      })),
      ...(url ? [{ type: 'section', text: link }] : []),
    ],
  };
}

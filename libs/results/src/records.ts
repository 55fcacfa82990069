import type { StepPlace } from './events.ts';
import { describePlace } from './report.ts';

/** The names of a run's artifacts, beside its pictures. */
export const artifactNames = {
  video: 'video.webm',
  trace: 'trace.zip',
  console: 'console.txt',
  network: 'network.txt',
  /** The page's accessibility tree at each failure. */
  pageTree: 'page-tree.txt',
  deviceLog: 'device-log.txt',
  /** Holds `CapturedTraffic`. */
  traffic: 'traffic.json',
  performance: 'performance.json',
  /** Holds `Records`. */
  records: 'records.json',
};

interface Occurrence {
  /** How many equal ones were folded into this. The other fields tell of the first. */
  count: number;
  /** From the start of the run and its video. */
  atMs: number;
  step?: StepPlace;
}

export interface ConsoleRecord extends Occurrence {
  level: 'error' | 'warning';
  text: string;
  /** An exception that nothing caught, as against something that the page logged. */
  uncaught?: boolean;
  source?: string;
  /** The last few other steps in which it was repeated. */
  laterSteps?: StepPlace[];
}

/** The form of a JSON reply: the kind of each field, such as `text` for `items[].name`. */
export interface Outline {
  fields: Record<string, string>;
  /** False if it had more fields than were kept. */
  isWhole: boolean;
}

export interface NetworkRecord extends Occurrence {
  method: string;
  url: string;
  resourceType: string;
  status?: number;
  /** Why no whole answer came. With neither this nor `durationMs`, the run ended first. */
  failure?: string;
  durationMs?: number;
  /** Kept for documents and for the calls that scripts make. */
  requestHeaders?: Record<string, string>;
  responseHeaders?: Record<string, string>;
  outline?: Outline;
  /** The page makes this request by itself, as it does to poll or to autosave. */
  isPolled?: boolean;
  /** For a write, the action that set it off, which after a debounce needn't be the latest. */
  setOffBy?: StepPlace;
}

export interface RecordList<Entry> {
  entries: Entry[];
  /** How many more there were, past the limit. */
  dropped: number;
}

export interface Records {
  console: RecordList<ConsoleRecord>;
  network: RecordList<NetworkRecord>;
}

function occurrence({ count, step }: Occurrence): string {
  return `${count > 1 ? ` ×${count}` : ''}${step ? ` [${describePlace(step)}]` : ''}`;
}

function listText(lines: string[], dropped: number): string {
  return [...lines, ...(dropped > 0 ? [`… and ${dropped} more that were not kept`] : []), ''].join(
    '\n',
  );
}

export function consoleText({ entries, dropped }: RecordList<ConsoleRecord>): string {
  const lines = entries.map((entry) =>
    [
      `${entry.level.toUpperCase()}${occurrence(entry)}: ${entry.text}`.replaceAll('\n', '\n    '),
      ...(entry.source ? [`    at ${entry.source}`] : []),
    ].join('\n'),
  );
  return listText(lines, dropped);
}

export function networkText({ entries, dropped }: RecordList<NetworkRecord>): string {
  const lines = entries.map((entry) => {
    const { method, url, status, failure, durationMs } = entry;
    const ending = failure ?? (durationMs === undefined ? 'unfinished' : `${durationMs} ms`);
    return `${status ?? '---'} ${method} ${url} (${ending})${occurrence(entry)}`;
  });
  return listText(lines, dropped);
}

import { clip } from '@matinee/basics';
import { type Driver, RecentMap } from '@matinee/replay';
import type { ConsoleEntry, NetworkEntry } from '../protocol/index.ts';

const maxEntries = 500;
// A full log has to fit into one message of 1 MB.
const maxText = 1000;

type Seen = Pick<ConsoleEntry, 'count' | 'lastAt'>;

/** Keeps the latest distinct entries, and counts repeats. */
class FoldedLog<Entry extends object> {
  private readonly entries = new RecentMap<Entry & Seen>(maxEntries, () => (this.dropped += 1));
  private dropped = 0;

  constructor(private readonly hide: (entry: Entry) => Entry) {}

  add(entry: Entry): void {
    const key = JSON.stringify(entry);
    const count = (this.entries.get(key)?.count ?? 0) + 1;
    this.entries.set(key, { ...entry, count, lastAt: new Date().toISOString() });
  }

  /** Entries that `hide` makes equal are folded too, or their counts would tell keys apart. */
  read(): { entries: (Entry & Seen)[]; dropped: number } {
    const folded = new Map<string, Entry & Seen>();
    for (const { count, lastAt, ...own } of this.entries.values()) {
      const entry = this.hide(own as Entry);
      const key = JSON.stringify(entry);
      folded.set(key, { ...entry, count: count + (folded.get(key)?.count ?? 0), lastAt });
    }
    return { entries: [...folded.values()], dropped: this.dropped };
  }
}

export interface PageLogs {
  console: FoldedLog<Omit<ConsoleEntry, keyof Seen>>;
  network: FoldedLog<Omit<NetworkEntry, keyof Seen>>;
}

export function keepPageLogs(driver: Driver, hideEcho: (text: string) => string): PageLogs {
  const logs: PageLogs = {
    console: new FoldedLog(({ location, ...entry }) => ({
      ...entry,
      text: hideEcho(entry.text),
      location: location?.replace(/^.*?(?=(:\d+)?$)/s, hideEcho),
    })),
    network: new FoldedLog((entry) => ({ ...entry, url: hideEcho(entry.url) })),
  };
  driver.console?.onEntry(({ level, text, url, line }) => {
    if (level !== 'warning' && level !== 'error' && level !== 'exception') return;
    logs.console.add({
      level: level === 'warning' ? level : 'error',
      text: clip(text, maxText),
      location: url
        ? clip([url, line].filter((part) => part !== undefined).join(':'), maxText)
        : undefined,
    });
  });
  driver.network?.onRequest(({ method, url, reply, finished }) => {
    if (!/^https?:/.test(url)) return;
    // A stream never finishes, so a request counts as soon as it is answered.
    void reply.then(async (answer) => {
      const failure = answer ? undefined : ((await finished).failure ?? 'no response');
      logs.network.add({ method, url: clip(url, maxText), status: answer?.status, failure });
    });
  });
  return logs;
}

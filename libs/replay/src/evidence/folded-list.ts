import type { RecordList } from '@matinee/results';

/** Keeps equal entries once, with their count, and only so many different ones. */
export class FoldedList<Entry extends { count: number }> {
  private readonly entries = new Map<string, Entry>();
  private dropped = 0;

  /** Gives the earlier entry that this one was folded into, if any. */
  add(key: string, entry: Entry, limit: number): Entry | undefined {
    const equal = this.entries.get(key);
    if (equal) equal.count += entry.count;
    else if (this.entries.size < limit) this.entries.set(key, entry);
    else this.dropped++;
    return equal;
  }

  /** Changes each entry, and folds those that have become equal. */
  rewrite(change: (entry: Entry) => string): void {
    const entries = [...this.entries.values()];
    this.entries.clear();
    for (const entry of entries) this.add(change(entry), entry, Infinity);
  }

  get list(): RecordList<Entry> {
    return { entries: [...this.entries.values()], dropped: this.dropped };
  }
}

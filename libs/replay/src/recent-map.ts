/** A map that keeps only the entries that were set last. */
export class RecentMap<Value> extends Map<string, Value> {
  constructor(
    private readonly limit: number,
    private readonly onDrop?: (value: Value) => void,
  ) {
    super();
  }

  override set(key: string, value: Value): this {
    this.delete(key);
    super.set(key, value);
    const [oldest] = this;
    if (oldest && this.size > this.limit && this.delete(oldest[0])) this.onDrop?.(oldest[1]);
    return this;
  }
}

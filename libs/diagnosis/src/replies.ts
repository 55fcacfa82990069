import type { Outline } from '@matinee/results';

export interface ReplyChange {
  /** Worded to follow "now". */
  what: string;
  weight: number;
  evidence: string[];
  /** A field is gone or has another type, which a page may have been changed to expect. */
  isOfForm?: boolean;
}

const parentOf = (path: string): string => path.replace(/(\[\]|\.?[^.\]]+)$/, '');
const isBlank = (kind: string): boolean => kind === 'null' || kind.startsWith('empty');
const family = (kind: string): string =>
  kind.replace(/^empty /, '').replace(/^(true|false)$/, 'boolean');
const at = (path: string): string => (path ? ` for ${path}` : '');

/** How a reply's outline differs from every one that the same endpoint gave in the pass. */
export function replyChange(now: Outline, earlier: Outline[]): ReplyChange | undefined {
  const fields = new Map(Object.entries(now.fields));
  const before = earlier.map((outline) => new Map(Object.entries(outline.fields)));
  const kindsOf = (path: string): string[] => before.flatMap((one) => one.get(path) ?? []);
  const novel = [...fields].filter(([path, kind]) => !kindsOf(path).includes(kind));
  if (novel.some(([, kind]) => kind === 'broken JSON'))
    return { what: "answers with JSON that can't be read", weight: 90, evidence: [] };

  const complaint = novel.find(
    ([path, kind]) =>
      (/^(ok|success)$/.test(path) && kind === 'false') ||
      (/^errors?$/.test(path) && !isBlank(kind) && kind !== 'false'),
  );
  if (complaint) {
    const [path, kind] = complaint;
    const what = `reports ${kind === 'false' ? `${path}: false` : `"${path}"`} in its reply`;
    return { what, weight: 88, evidence: ['Its status says that it succeeded'] };
  }

  const lost = [...(before[0]?.keys() ?? [])].find(
    (path) =>
      now.isWhole &&
      !fields.has(path) &&
      fields.get(parentOf(path)) === 'object' &&
      before.every((one) => one.has(path)),
  );
  if (lost !== undefined) {
    const added = novel.filter(
      ([path]) => parentOf(path) === parentOf(lost) && kindsOf(path).length === 0,
    );
    const evidence = added.slice(0, 3).map(([path]) => `${path} is new`);
    return { what: `answers without ${lost}`, weight: 80, evidence, isOfForm: true };
  }

  // Data differs from day to day, so these count for less than a change of form.
  for (const [path, kind] of novel) {
    const [then, ...others] = kindsOf(path);
    if (then === undefined || [then, ...others].some(isBlank)) continue;
    const evidence = [`In the last pass it gave ${then === 'list' ? 'a list with items' : then}`];
    if (isBlank(kind) || family(kind) !== family(then))
      return {
        what: `gives ${kind.replace(/^empty/, 'an empty')}${at(path)}`,
        weight: isBlank(kind) ? 62 : 70,
        evidence,
        isOfForm: !isBlank(kind),
      };
  }
  return undefined;
}

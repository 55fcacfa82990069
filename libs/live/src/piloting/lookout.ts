import { describeTarget } from '@matinee/steps';
import type { LiveReply, LiveRequest } from '../protocol/index.ts';
import type { Stage } from '../stage.ts';
import {
  type Line,
  linesLeadingTo,
  linesOf,
  linesWithin,
  printed,
  quoted,
  refRanges,
} from './lines.ts';
import type { Refs } from './refs.ts';
import type { Traffic } from './traffic.ts';

type Changes = Omit<LiveReply<'act'>, 'done'>;

interface Sight {
  url: string;
  title: string;
  lines: Line[];
}

const defaultLines = 400;
const maxChangedLines = 150;
/** How long the page gets to finish its answer to an action. */
const aftermathMs = 2000;

const textOf = ({ lines }: Sight): string => lines.map(({ text }) => text).join('\n');

/** Shows the page, and remembers what it has shown, so that later it can tell only what changed. */
export class Lookout {
  private shown?: Sight;
  private shownTabs?: string;

  constructor(
    private readonly stage: Stage,
    private readonly refs: Refs,
  ) {}

  async snapshot(request: LiveRequest<'snapshot'>): Promise<LiveReply<'snapshot'>> {
    const { interactiveOnly, within, offset = 0, limit = defaultLines } = request;
    const { url, title, lines: all } = (this.shown = await this.look());
    const part = within === undefined ? all : linesWithin(all, within);
    const lines = interactiveOnly ? linesLeadingTo(part, ({ isControl }) => isControl) : part;
    const { text, shown } = printed(lines.slice(offset), limit);
    const next = offset + shown;
    const cut = `${lines.length - next} more lines. Ask with offset ${next}, or search.`;
    return { url, title, snapshot: text, cut: next < lines.length ? cut : undefined };
  }

  async search({ query, limit = 10 }: LiveRequest<'search'>): Promise<LiveReply<'search'>> {
    const { driver, secrets } = this.stage;
    const { elements, total } = await driver.authoring.survey({ query, limit });
    const best = elements.toSorted((a, b) => a.rank - b.rank).slice(0, limit);
    const lines = best.map(({ handle, ...element }) => {
      const { role, label, value, checked, enabled, unseen, target } = secrets.hide(element);
      const { scope, frame } = target;
      return [
        this.refs.of(handle),
        role,
        label && quoted(label),
        value && `=${quoted(value)}`,
        checked && 'checked',
        !enabled && 'disabled',
        unseen === 'transparent' && unseen,
        scope && `in ${describeTarget(scope)}`,
        frame && `in frame ${describeTarget(frame)}`,
      ]
        .filter(Boolean)
        .join(' ');
    });
    const cut = `${total - best.length} more. Ask more exactly, or raise the limit.`;
    return {
      matches: lines.join('\n') || 'Nothing matches',
      cut: total > best.length ? cut : undefined,
    };
  }

  /** Call it before an action, so that there is something to compare with. */
  async prepare(): Promise<void> {
    this.shownTabs ??= this.tabIds();
    this.shown ??= await this.look().catch(() => undefined);
  }

  /** With `traffic`, it first gives the page a short while to come to rest. */
  async changes(traffic?: Traffic): Promise<Changes> {
    const { driver, prompts, secrets } = this.stage;
    const seen = prompts.dialog ? undefined : this.lookAtRest(traffic);
    if (seen) await prompts.untilDialog(seen);
    const prompt = prompts.dialog ?? prompts.open.at(-1);
    const tabs = this.tabIds() === this.shownTabs ? undefined : this.tabs();
    this.shownTabs = this.tabIds();
    if (!seen || prompts.dialog) return secrets.hide({ prompt, tabs });

    const { sight, isBusy } = await seen;
    const before = this.shown;
    this.shown = sight;
    const isLoading = isBusy || (await driver.navigation.pendingNavigation()) !== undefined;
    return {
      url: sight.url === before?.url ? undefined : sight.url,
      title: sight.title === before?.title ? undefined : sight.title,
      ...secrets.hide({ prompt, tabs }),
      ...difference(before?.lines ?? [], sight.lines),
      notes: isLoading ? ['The page is still changing'] : undefined,
    };
  }

  tabs(): LiveReply<'tabs'>['tabs'] {
    return this.stage.driver.tabs.list().map(({ id, url, current }) => ({ id, url, current }));
  }

  private tabIds(): string {
    return this.tabs()
      .map(({ id }) => id)
      .join(' ');
  }

  private async look(): Promise<Sight> {
    const { driver, secrets } = this.stage;
    const tree = await driver.authoring.tree();
    const { url = driver.navigation.url(), title = '' } =
      (await driver.navigation.location()) ?? {};
    // Hidden before it is quoted or cut, after which a secret would no longer be known.
    return { ...secrets.hide({ url, title }), lines: linesOf(secrets.hide(tree), this.refs.of) };
  }

  private async lookAtRest(traffic?: Traffic): Promise<{ sight: Sight; isBusy: boolean }> {
    const { driver } = this.stage;
    if (!traffic) return { sight: await this.look(), isBusy: false };
    const until = performance.now() + aftermathMs;
    await driver.drawn();
    let sight = await this.look();
    for (;;) {
      const wasQuiet = traffic.isQuiet;
      await driver.nextChange(150);
      const next = await this.look();
      const isBusy = !wasQuiet || !traffic.isQuiet || textOf(next) !== textOf(sight);
      sight = next;
      if (!isBusy || performance.now() > until) return { sight, isBusy };
    }
  }
}

function difference(before: Line[], now: Line[]): Changes {
  const [oldTexts, newRefs] = [
    new Set(before.map(({ text }) => text)),
    new Set(now.map(({ ref }) => ref)),
  ];
  const isNew = ({ text }: Line): boolean => !oldTexts.has(text);
  const isAnotherPage = !before.some(({ ref }) => ref !== undefined && newRefs.has(ref));
  const lines = isAnotherPage ? now : linesLeadingTo(now, isNew);
  const { text, shown } = printed(lines, isAnotherPage ? defaultLines : maxChangedLines);
  const cut =
    shown < lines.length
      ? `${lines.length - shown} more lines. Take a snapshot, or search.`
      : undefined;
  if (isAnotherPage) return { snapshot: text, cut };
  const gone = refRanges(before.flatMap(({ ref }) => (ref && !newRefs.has(ref) ? ref : [])));
  return { changes: text || undefined, gone: gone || undefined, cut };
}

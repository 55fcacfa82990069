import type { ExerciseReport } from '@matinee/results';
import { inTab } from '../frames.ts';
import type { ExerciseBrowser } from './browser.ts';
import { type Pressed, ControlTester } from './control-tester.ts';
import type { Way } from './entries.ts';
import { type Refusal, refusalOf } from './refusal.ts';
import { RequestGuard } from './request-guard.ts';
import { harmInRequest } from './requests.ts';
import { controlsOn, type Placed, sightOf } from './screen.ts';

interface Turn {
  control: Placed;
  way: Way;
}

const maxListed = 200;
const calmMs = 3000;
// With too few presses for all, each form first gets its happy path.
const urgency: Way[] = ['filled', 'empty', 'firstEntry', 'button'];
// Each adds to what the one before has put into the form.
const order: Way[] = ['empty', 'firstEntry', 'filled', 'button'];

function turnsFor(controls: Placed[]): Turn[] {
  const sent = new Set<string>();
  return controls.flatMap((control): Turn[] => {
    const { form } = control;
    if (!form?.fields.length) return [{ control, way: 'button' }];
    const hasList = form.fields.some(({ type }) => type === 'select');
    const ways: Way[] = sent.has(form.ref)
      ? ['filled']
      : ['empty', ...(hasList ? (['firstEntry'] as const) : []), 'filled'];
    sent.add(form.ref);
    return ways.map((way) => ({ control, way }));
  });
}

/** What tells one screen from another. A fragment does so only where it is a route. */
const screenOf = (url: string): string => url.replace(/#(?![/!]).*/, '');

class Exercise {
  private readonly tester: ControlTester;
  private readonly visited = new Set<string>();
  private readonly links: { from: string; control: Placed }[] = [];
  private readonly noted = new Set<string>();

  constructor(
    private readonly browsing: ExerciseBrowser,
    watch: RequestGuard,
    private readonly limits: { max: number; follow: number },
    private readonly report: ExerciseReport,
  ) {
    this.tester = new ControlTester(browsing, watch);
  }

  async run(): Promise<void> {
    const { browsing, tester, report, limits } = this;
    await (await browsing.top()).script('reader').calm(calmMs);
    const { url: start } = (await sightOf(browsing)).top;
    await this.pressAll(start);
    let followed = 0;
    // The list grows as each new screen adds its own links.
    for (const { from, control } of this.links) {
      if (followed === limits.follow) break;
      const address = screenOf(control.requests[0]?.url ?? '');
      if (this.visited.has(address)) continue;
      this.visited.add(address);
      followed += 1;
      const pressed = await tester.press(from, control.identity, 'link');
      if ('problem' in pressed && pressed.problem === 'signIn') {
        // For a visitor who never signed in, that is where such a link should lead.
        this.leave(from, control, { kind: 'unreachable', reason: 'It leads to sign-in' });
        continue;
      }
      this.note(from, { control, way: 'link' }, pressed);
      if ('reason' in pressed || pressed.problem) continue;
      const { landedAt } = pressed;
      const isNew = !report.screens.some((url) => screenOf(url) === screenOf(landedAt));
      if (isNew && URL.parse(landedAt)?.origin === URL.parse(start)?.origin)
        await this.pressAll(landedAt);
    }
    // This also ends whatever a press has put off, while the gate still stands.
    if (!tester.isFresh || (await sightOf(browsing)).top.url !== start) await tester.open(start);
  }

  private async pressAll(url: string): Promise<void> {
    const { max, follow } = this.limits;
    this.visited.add(screenOf(url));
    this.report.screens.push(url);
    const pageHarm = harmInRequest({ method: 'GET', url, headers: {} });
    const pageRefusal: Refusal | undefined = pageHarm && {
      kind: 'destructive',
      reason: `The address of its page means ${pageHarm}`,
    };
    const harmless: Placed[] = [];
    for (const control of await controlsOn(this.browsing)) {
      const isLink = control.kind === 'link';
      const isOwn = URL.parse(control.requests[0]?.url ?? '')?.origin === URL.parse(url)?.origin;
      if (isLink && (follow === 0 || !isOwn)) continue;
      const refusal = refusalOf(control, url) ?? pageRefusal;
      if (refusal) this.leave(url, control, refusal);
      else if (isLink) this.links.push({ from: url, control });
      else harmless.push(control);
    }

    const turns = turnsFor(harmless);
    const taken = turns
      .toSorted((a, b) => urgency.indexOf(a.way) - urgency.indexOf(b.way))
      .slice(0, max);
    const place = ({ control, way }: Turn): number =>
      (way === 'button' ? harmless.length : 0) +
      harmless.indexOf(control) +
      order.indexOf(way) / 10;
    const refused = new Set<Placed>();
    for (const turn of taken.toSorted((a, b) => place(a) - place(b))) {
      if (refused.has(turn.control)) continue;
      const pressed = await this.tester.press(url, turn.control.identity, turn.way);
      if ('reason' in pressed && pressed.kind === 'destructive') refused.add(turn.control);
      this.note(url, turn, pressed);
    }
    for (const control of harmless)
      if (!taken.some((turn) => turn.control === control))
        this.leave(url, control, {
          kind: 'limit',
          reason: `The screen's limit of presses, ${max}, was reached`,
        });
  }

  private note(url: string, { control, way }: Turn, pressed: Pressed): void {
    if ('reason' in pressed) return this.leave(url, control, pressed);
    const { problem, outcome, actions } = pressed;
    this.report.presses.push({
      url,
      control: control.name,
      element: inTab(control.framed, control.element),
      way,
      problem,
      outcome,
      reproduction: `Open ${url}, ${actions.join(', ')}: ${outcome}`,
    });
  }

  private leave(url: string, control: Placed, refusal: Refusal): void {
    const key = `${url} ${control.identity}`;
    if (this.noted.has(key)) return;
    this.noted.add(key);
    if ((this.report.leftCount += 1) > maxListed) return;
    const element = inTab(control.framed, control.element);
    this.report.left.push({ url, control: control.name, element, ...refusal });
  }
}

/** Fills in `report` as it goes, so that what was found outlasts a step that is cut short. */
export function exercise(
  browsing: ExerciseBrowser,
  limits: { max: number; follow: number },
  report: ExerciseReport,
): Promise<void> {
  const watch = new RequestGuard(browsing);
  return watch.during(() => new Exercise(browsing, watch, limits, report).run());
}

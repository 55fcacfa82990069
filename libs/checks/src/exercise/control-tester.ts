import { randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { causeOf } from '../wording.ts';
import type { ExerciseBrowser, Call } from './browser.ts';
import { describeEntry, entriesFor, type Entry, type Way } from './entries.ts';
import { meansLooking, meansSaving, meansSigningIn } from './reading.ts';
import { type Refusal, refusalOf } from './refusal.ts';
import type { RequestGuard } from './request-guard.ts';
import { brief, isWrite } from './requests.ts';
import { controlsOn, frameKey, type Placed, type Sight, sightOf, sightOnce } from './screen.ts';
import { faultOf, type Verdict, wentBlank } from './verdict.ts';

/** `actions` are what was done, in words. */
export type Pressed = (Verdict & { actions: string[]; landedAt: string }) | Refusal;

const obstacleMs = 1000;
const maxDescribed = 8;

/** Letters only, which the most fields take, and no vowels, so that it spells no word. */
const freshStem = (): string =>
  `qa${Array.from({ length: 6 }, () => 'bcdfghjkmnpqrstvwxz'.charAt(randomInt(19))).join('')}`;

const shows = ({ byFrame }: Sight, where: 'inText' | 'inFields'): string[] =>
  [...byFrame.values()].flatMap((look) => look[where]);

/** Presses one control at a time, and judges what the app does about it. */
export class ControlTester {
  /** Nothing has been done since the page was opened. */
  isFresh = true;
  /** The latest press left the page in no state for another. */
  private isSpoilt = false;

  constructor(
    private readonly browsing: ExerciseBrowser,
    private readonly watch: RequestGuard,
  ) {}

  async open(url: string): Promise<void> {
    const { browsing, watch } = this;
    await watch.begin(false);
    await browsing.goto(url);
    await watch.untilQuiet();
    this.isFresh = true;
    this.isSpoilt = false;
  }

  /** Opens `url` again only if it must, since that loses a screen that has no address of its own. */
  async press(url: string, identity: string, way: Way): Promise<Pressed> {
    if (this.isSpoilt || (await sightOf(this.browsing)).top.url !== url) await this.open(url);
    const wasFresh = this.isFresh;
    const pressed = await this.attempt(url, identity, way);
    if (typeof pressed !== 'string') return pressed;
    if (wasFresh) return { kind: 'unreachable', reason: `It couldn't be pressed: ${pressed}` };
    await this.open(url);
    return this.press(url, identity, way);
  }

  private async find(identity: string): Promise<Placed | undefined> {
    return (await controlsOn(this.browsing)).find((control) => control.identity === identity);
  }

  /** Gives the obstacle, if the press couldn't be made. */
  private async attempt(url: string, identity: string, way: Way): Promise<Pressed | string> {
    const { browsing, watch } = this;
    let control = await this.find(identity);
    if (!control) return 'it was no longer there';
    const early = refusalOf(control, url);
    if (early) return early;
    await watch.begin(true);
    const entries = await this.fillIn(control, way);
    const marks = entries.flatMap(({ mark }) => mark ?? []);
    const before = await sightOf(browsing, marks);
    // What was typed or chosen can change what the button is for.
    const { framed, ref } = control;
    if (entries.length > 0)
      control = (await controlsOn(browsing)).find(
        (each) => each.ref === ref || each.identity === identity,
      );
    if (!control) return 'it was gone or disabled once its form was filled in';
    const refusal = this.stoppage() ?? refusalOf(control, url);
    if (refusal) return refusal;
    const objection =
      control.form && (await control.framed.document.script('reader').objection(control.form.ref));

    const target = control.framed.document.driverRef(control.ref);
    const act = control.kind === 'enter' ? browsing.pressEnter : browsing.click;
    const obstacle = await this.persist(() => act(target));
    if (obstacle !== undefined) return obstacle;
    this.isFresh = false;
    const name = JSON.stringify(control.name);
    const actions = [
      ...(way === 'empty'
        ? ['fill in nothing']
        : entries.slice(0, maxDescribed).map(describeEntry)),
      ...(entries.length > maxDescribed ? ['fill in the other fields'] : []),
      { link: `follow ${name}`, enter: `press Enter in ${name}`, button: `press ${name}` }[
        control.kind
      ],
    ];

    const unanswered = await watch.untilQuiet();
    await browsing.closeNewTabs();
    const stoppage = this.stoppage();
    // What was stopped may be a tracker's call, which is no excuse for the app's own 500.
    const crashes = watch.calls.filter(
      (call) => (call.status ?? 0) >= 500 && !watch.failsByItself(call),
    );
    if (stoppage && crashes.length === 0) return stoppage;
    if (unanswered && crashes.length === 0) {
      this.isSpoilt = true;
      const outcome = `${unanswered.method} ${brief(unanswered.url, url)} got no answer in ${browsing.waitMs} ms`;
      // A script's call may be a long poll, which is meant to stay open.
      return unanswered.resourceType === 'document'
        ? { problem: 'noAnswer', outcome, actions, landedAt: url }
        : { kind: 'unreachable', reason: `Its outcome is unknown: ${outcome}` };
    }

    const keys = [...new Set(['', frameKey(framed)])];
    const pairs = ({ byFrame }: Sight): Parameters<typeof faultOf>[0]['sights'] =>
      keys.flatMap((key) => {
        const [earlier, later] = [before.byFrame.get(key), byFrame.get(key)];
        return earlier && later ? { before: earlier, after: later } : [];
      });
    const after = await sightOnce(browsing, marks, (sight) =>
      pairs(sight).every((pair) => !pair.after.isLoading && !wentBlank(pair.before, pair.after)),
    );
    const late = this.stoppage();
    if (late && crashes.length === 0) return late;
    const landedAt = after.top.url;
    const calls = watch.calls.filter((call) => !watch.failsByItself(call));
    const fault =
      faultOf({
        sights: pairs(after),
        calls,
        isSigningIn: meansSigningIn(control.name),
        isStillThere: landedAt === url && (await this.find(identity)) !== undefined,
      }) ??
      (await this.exception(url, calls)) ??
      (await this.lostSave(control, url, { before, after, calls }));
    this.isSpoilt ||= fault !== undefined;
    const status = calls.findLast(
      (call) => isWrite(call) || call.resourceType === 'document',
    )?.status;
    const outcome =
      objection && calls.length === 0
        ? `the browser asked for a valid ${objection}, and sent nothing`
        : `it ${landedAt === url ? 'stayed at' : 'led to'} ${brief(landedAt, url)}${status ? ` (${status})` : ''}`;
    return { outcome, ...fault, actions, landedAt };
  }

  private stoppage(): Refusal | undefined {
    const { stopped } = this.watch;
    if (stopped === undefined) return undefined;
    this.isSpoilt = true;
    return { kind: 'destructive', reason: stopped };
  }

  private async persist(act: () => Promise<string | undefined>): Promise<string | undefined> {
    const end = performance.now() + obstacleMs;
    for (;;) {
      const obstacle = await act();
      if (obstacle === undefined || performance.now() > end) return obstacle;
      await sleep(100, undefined, { signal: this.browsing.signal });
    }
  }

  /** Gives the entries that were made. A field that takes none is passed over. */
  private async fillIn({ form, framed, language }: Placed, way: Way): Promise<Entry[]> {
    const { browsing } = this;
    const made: Entry[] = [];
    for (const entry of form ? entriesFor(form, way, freshStem(), language) : []) {
      const { how, value, field } = entry;
      const ref = framed.document.driverRef(field.ref);
      const obstacle = await (how === 'tick'
        ? browsing.click(ref)
        : how === 'choose'
          ? browsing.choose(ref, value)
          : browsing.fill(ref, value, how === 'set'));
      if (obstacle === undefined) made.push(entry);
    }
    if (made.length > 0) await browsing.settle();
    return made;
  }

  /** Opens the page again, to tell what the press threw from what the page throws anyway. */
  private async exception(url: string, calls: Call[]): Promise<Verdict | undefined> {
    const { thrown } = this.watch;
    // Many apps leave the rejection uncaught when the server turns their input down.
    if (thrown.length === 0 || calls.some(({ status = 0 }) => status >= 400)) return undefined;
    await this.open(url);
    const exception = await this.watch.notThrownByItself(thrown);
    return exception === undefined
      ? undefined
      : { problem: 'exception', outcome: `the page threw ${exception}` };
  }

  /** Opens the page again to look for a value that came back. If none came back, it claims nothing. */
  private async lostSave(
    { name, form }: Placed,
    url: string,
    { before, after, calls }: { before: Sight; after: Sight; calls: Call[] },
  ): Promise<Verdict | undefined> {
    const isSave = meansSaving(name) || (calls.some(isWrite) && !meansLooking(name));
    const isTurnedDown =
      calls.some(({ status = 0 }) => status >= 400) ||
      [...after.byFrame.values()].some(({ hasInvalidField }) => hasInvalidField);
    if (!isSave || isTurnedDown || form?.isSearch || meansSigningIn(name)) return undefined;
    // A field that was typed into has its value anyway, unless a new document brought it back.
    const isNewDocument = calls.some(({ resourceType }) => resourceType === 'document');
    const previewed = shows(before, 'inText');
    const back = [
      ...shows(after, 'inText'),
      ...(isNewDocument ? shows(after, 'inFields') : []),
    ].filter((mark) => !previewed.includes(mark));
    const [mark] = back;
    if (mark === undefined) return undefined;

    const hasIt = (sight: Sight): boolean =>
      shows(sight, 'inText').length + shows(sight, 'inFields').length > 0;
    // An address that holds the value would show it whether or not it was saved.
    const landings = back.some((each) => after.top.url.includes(each)) ? [] : [after.top.url];
    for (const address of new Set([...landings, url])) {
      const failure = await this.open(address).catch(causeOf);
      if (failure === undefined && hasIt(await sightOnce(this.browsing, back, hasIt)))
        return undefined;
    }
    return {
      problem: 'lostSave',
      outcome: `"${mark}" showed as saved, but was gone once ${brief(url, url)} was opened again`,
    };
  }
}

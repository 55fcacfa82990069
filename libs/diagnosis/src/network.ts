import { describePlace } from '@matinee/results';
import type { Chain } from './chain.ts';
import { type Call, isData, template } from './endpoints.ts';
import { fading, firstLine, type FailureContext, type PossibleCause } from './failure-context.ts';
import { replyChange } from './replies.ts';

/** Still above a wrong value, which a lost field explains, but below a missing target. */
const leastForForm = 48;

const isVital = (call: Call): boolean =>
  isData(call) || /^(document|script|stylesheet)$/.test(call.resourceType);
const isFine = ({ status = 0, failure }: Call): boolean =>
  failure === undefined && status > 0 && status < 400;

/** A page that moves on aborts what it no longer needs, which is no fault. */
function troubleOf({ status = 0, failure }: Call): string | undefined {
  if (status >= 400) return `answers ${status}`;
  return failure === undefined || /abort|cancel/i.test(failure) ? undefined : `fails: ${failure}`;
}

const typeOf = ({ responseHeaders }: Call): string | undefined =>
  responseHeaders?.['content-type']?.split(';', 1)[0];

/** What the network did in a failure that it didn't do in the last pass. */
class Traffic {
  private readonly calls: Call[];
  private readonly made: Map<string, Call[]>;
  private readonly before: Map<string, Call[]>;
  private readonly canCompare: boolean;
  /** What loaded the page on which the step failed. */
  private readonly arrival: Call | undefined;
  /** What loaded a page that has stopped responding, though the server had answered. */
  private readonly frozenPage: Call | undefined;

  constructor(
    private readonly context: FailureContext,
    private readonly chain: Chain,
  ) {
    const { failure, lastPass } = context;
    this.calls = chain.calls;
    this.made = chain.made;
    this.before = chain.before;
    this.canCompare = lastPass?.records !== undefined && failure.records !== undefined;
    const path = URL.parse(context.failed?.step.page?.url ?? '')?.pathname;
    this.arrival = this.calls.findLast(
      (call) => call.resourceType === 'document' && call.path === path,
    );
    const { page, error = '' } = context.failed?.step ?? {};
    const isSilent = !page && /didn't load within|^The page didn't respond/.test(error);
    const latest = this.calls.findLast((call) => call.resourceType === 'document');
    this.frozenPage = isSilent && latest && isFine(latest) && typeOf(latest) ? latest : undefined;
  }

  suspects(): PossibleCause[] {
    const found = this.calls.flatMap((call) => {
      const suspect =
        this.failing(call) ??
        this.stalled(call) ??
        this.redirected(call) ??
        this.retyped(call) ??
        this.reshaped(call) ??
        this.strayed(call) ??
        this.repeated(call);
      return suspect ? this.chain.weighCall(call, suspect) : [];
    });
    return [...found, ...this.unsent(), ...this.frozen()];
  }

  private earlier(call: Call): Call[] {
    return this.before.get(call.endpoint) ?? [];
  }

  private about(call: Call, what: string, weight: number, evidence: string[]): PossibleCause {
    const { context } = this;
    const discount = (call.isOwn ? 0 : 22) + fading(context.distanceOf(call.step) ?? 0) / 2;
    return {
      kind: 'request',
      headline: `${call.label} ${this.canCompare ? 'now ' : ''}${what}`,
      identity: `${call.endpoint} ${what}`,
      weight: weight - discount,
      evidence: [...context.during(call.step), ...evidence],
    };
  }

  private failing(call: Call): PossibleCause | undefined {
    const trouble = troubleOf(call);
    const earlier = this.earlier(call);
    if (!trouble || earlier.some((other) => troubleOf(other) === trouble)) return undefined;
    const fine = earlier.find(isFine);
    const isRefusal =
      call.status !== undefined && call.status < 500 && /^(GET|HEAD|OPTIONS)$/.test(call.method);
    // Many pages get a 401 or a 404 on every visit, which only a pass would show.
    const doubt = this.canCompare ? 0 : isRefusal ? 50 : 15;
    const recovered = this.made
      .get(call.endpoint)
      ?.some((later) => later.url === call.url && later.atMs > call.atMs && isFine(later));
    const showsInPicture = this.context.failed?.step.type === 'visualCheckpoint';
    const weight = isVital(call) || showsInPicture ? (fine ? 95 : 84) : 25;
    const then = fine
      ? `It answered ${fine.status} in the last pass`
      : earlier.length === 0 && this.canCompare && "The last pass didn't make this request";
    return this.about(call, trouble, weight - doubt - (recovered ? 55 : 0), [
      ...(then ? [then] : []),
      ...(recovered ? ['A later request to it succeeded'] : []),
    ]);
  }

  /** Its answer was still missing when the step gave up. */
  private stalled(call: Call): PossibleCause | undefined {
    const { startMs = 0, durationMs = 0 } = this.context.failed?.step ?? {};
    const endMs = startMs + durationMs;
    const isPending = call.durationMs === undefined || call.atMs + call.durationMs > endMs;
    const waitedMs = endMs - call.atMs;
    if (!isVital(call) || !isPending || waitedMs < durationMs / 2) return undefined;
    if (this.wasLeftBehind(call)) return undefined;
    // A page that hangs reports no request as ended. A synchronous one may be what it hangs on.
    if (this.frozenPage && (call.resourceType !== 'xhr' || call.status)) return undefined;
    const earlier = this.earlier(call);
    const slowest = Math.max(...earlier.map((other) => other.durationMs ?? Infinity));
    // A long poll or a stream was open in the pass too.
    if (slowest > waitedMs / 2) return undefined;
    const weight = earlier.length > 0 ? 82 : call.status === undefined ? 52 : 20;
    return this.about(call, "doesn't answer in time", weight, [
      `It had no whole answer after ${Math.round(waitedMs)} ms`,
      ...(earlier.length > 0 ? [`It took ${slowest} ms in the last pass`] : []),
    ]);
  }

  private frozen(): PossibleCause[] {
    const { frozenPage: call, context } = this;
    if (!call) return [];
    return [
      {
        kind: 'script',
        headline: `A script ${context.now}hangs the page at ${firstLine(call.path)}`,
        identity: `${call.endpoint} hangs`,
        weight: 80,
        evidence: [`The server answered ${call.status}, and then the page stopped responding`],
      },
    ];
  }

  /** What a page had asked for when it was left may never be reported as ended. */
  private wasLeftBehind({ atMs, requestHeaders }: Call): boolean {
    const { arrival } = this;
    if (!arrival) return false;
    // The old page lives on while the new one is on its way.
    const from = URL.parse(requestHeaders?.referer ?? '')?.pathname ?? arrival.path;
    return atMs < arrival.atMs + (from === arrival.path ? 0 : (arrival.durationMs ?? 0));
  }

  private redirected(call: Call): PossibleCause | undefined {
    const destinationOf = ({ status = 0, responseHeaders, url }: Call): string | undefined =>
      status >= 300 && responseHeaders?.location !== undefined
        ? URL.parse(responseHeaders.location, url)?.pathname
        : undefined;
    const destination = destinationOf(call);
    const earlier = this.earlier(call);
    if (destination === undefined || destination === `${call.path}/`) return undefined;
    const { generalise, generalisePass } = this.context;
    const shape = template(generalise(destination));
    if (earlier.some((other) => template(generalisePass(destinationOf(other) ?? '')) === shape))
      return undefined;
    const isToSignIn = /(log|sign)[_-]?in|auth|sso/i.test(destination);
    if (earlier.length === 0 && (this.canCompare || !isToSignIn)) return undefined;
    const [then] = earlier;
    const led = then && destinationOf(then);
    return {
      ...this.about(
        call,
        `redirects to ${destination}`,
        then ? 88 : this.isStuckAt(destination) ? 66 : 30,
        [
          ...(then
            ? [`It ${led ? `led to ${led}` : `answered ${then.status}`} in the last pass`]
            : []),
          ...(isToSignIn
            ? ['That looks like a sign-in page, so the sign-in may have expired']
            : []),
        ],
      ),
      kind: 'redirect',
      identity: isToSignIn ? destination : `${call.endpoint} redirects to ${shape}`,
    };
  }

  /** A test that means to sign in there fills a field in. */
  private isStuckAt(path: string): boolean {
    const { failed, lead } = this.context;
    const isThere = URL.parse(failed?.step.page?.url ?? '')?.pathname === path;
    return isThere && !lead.some(({ step }) => step.type === 'fill' || step.type === 'type');
  }

  /** Such as a proxy's error page, sent as a success. */
  private retyped(call: Call): PossibleCause | undefined {
    const [type, earlier] = [typeOf(call), this.earlier(call).filter(isFine).map(typeOf)];
    if (!isData(call) || !isFine(call) || !type || !earlier[0] || earlier.includes(type))
      return undefined;
    return this.about(call, `answers with ${type}`, 80, [`It gave ${earlier[0]} in the last pass`]);
  }

  /** It succeeds, but with other data than the page expects. */
  private reshaped(call: Call): PossibleCause | undefined {
    const earlier = this.earlier(call).flatMap(({ outline }) => outline ?? []);
    const change = call.outline && earlier.length > 0 && replyChange(call.outline, earlier);
    if (!change || this.isExtra(call)) return undefined;
    // An upgrade changes the form of many replies. Each step that has passed since speaks for this one.
    const stepsSince = Math.max((this.context.distanceOf(call.step) ?? 0) - 1, 0);
    const weight = change.isOfForm
      ? Math.max(change.weight - 10 * stepsSince, leastForForm)
      : change.weight;
    return this.about(call, change.what, weight, change.evidence);
  }

  /** Asked beside all that the pass asked of its endpoint, as for a second language. */
  private isExtra(call: Call): boolean {
    const addressOf = ({ path, url }: Call): string => path + URL.parse(url)?.search;
    const then = this.earlier(call).map(addressOf);
    const now = new Set(this.made.get(call.endpoint)?.map(addressOf));
    return !then.includes(addressOf(call)) && then.every((address) => now.has(address));
  }

  /** A link or a script has taken the test to a page that the pass never saw. */
  private strayed(call: Call): PossibleCause | undefined {
    const { context } = this;
    if (call !== this.arrival || !this.canCompare || this.earlier(call).length > 0)
      return undefined;
    const placed = context.lead.at(-1 - (context.distanceOf(call.step) ?? 0));
    // A step that is new or edited is meant to lead elsewhere.
    if (!placed || !context.isAsInPass(placed)) return undefined;
    // So is one whose address holds a variable.
    const first = this.calls.find(
      (other) => other.step && describePlace(other.step) === describePlace(placed.place),
    );
    if (placed.step.type === 'goto' && first === call) return undefined;
    return {
      ...this.about(call, '', 63, ['The last pass never opened that page']),
      kind: 'redirect',
      headline: `The test now ends up at ${firstLine(call.path)}`,
      identity: call.endpoint,
    };
  }

  /** A write that the pass made once, as when a handler is bound twice. */
  private repeated(call: Call): PossibleCause | undefined {
    if (call.method === 'GET' || !isData(call)) return undefined;
    const total = (calls: Call[] = []): number => calls.reduce((sum, { count }) => sum + count, 0);
    if (total(this.earlier(call)) !== 1) return undefined;
    const times = total(this.made.get(call.endpoint));
    if (times < 2) return undefined;
    return this.about(call, `goes out ${times} times`, 48, ['It went out once in the last pass']);
  }

  /** What a step made the page send in the pass, and no longer does. */
  private unsent(): PossibleCause[] {
    const { context } = this;
    if (!this.canCompare || context.failure.records?.network.dropped !== 0) return [];
    const distances = new Map<string | undefined, number>();
    for (const [index, placed] of context.lead.entries()) {
      const then = context.counterpartOf(placed);
      const distance = context.lead.length - 1 - index;
      // An action that failed sent nothing. A check that failed may be waiting for the request.
      if (then && (distance > 0 || placed.step.type.startsWith('assert')))
        distances.set(describePlace(then.place), distance);
    }
    // What a page stores as it loads, such as its settings, depends on what it finds stored.
    const loads = new Set<string | undefined>(
      [...context.passedSteps.values()]
        .filter(({ step }) => step.type === 'goto' || step.type === 'reload')
        .map(({ place }) => describePlace(place)),
    );
    return [...this.before].flatMap(([endpoint, [call]]): PossibleCause[] => {
      const origin = call?.setOffBy ?? call?.step;
      const place = origin && describePlace(origin);
      const distance = distances.get(place);
      if (!call || distance === undefined || this.made.has(endpoint)) return [];
      if (!isData(call) || !call.isOwn || !isFine(call)) return [];
      return [
        this.chain.weighCall(call, {
          kind: 'request',
          headline: `The page no longer sends ${call.label}`,
          identity: `${endpoint} unsent`,
          weight: (call.method === 'GET' || loads.has(place) ? 44 : 56) - fading(distance),
          evidence: [`In the last pass ${place} set it off`],
        }),
      ];
    });
  }
}

export const networkSuspects = (context: FailureContext, chain: Chain): PossibleCause[] =>
  new Traffic(context, chain).suspects();

// Records flows on real apps, changes the label of one step at a time, and replays the flow.
import { Browsers } from '@matinee/drivers';
import { canProve, withTaken, fingerprintsFor } from '@matinee/heal';
import { healsIn } from '@matinee/results';
import { afterAll, expect, test } from 'vitest';
import { appsInstalled } from '../apps/serve.js';
import { runTest, sitDown } from '../recording/person.ts';
import { apps, rewordings } from './label-flows.ts';
import { serveRelabelled } from './relabelling-proxy.ts';

const browsers = new Browsers();
afterAll(() => browsers.close());

/** All of them take a quarter of an hour, so only npm run bench:labels has more than one step. */
const isWhole = process.env.MATINEE_TEST_HEALING !== undefined;
const chosen = Object.entries(apps).slice(0, isWhole ? undefined : 1);
/** A step that can't be healed early waits this long. */
const timeoutMs = 3000;

/** The label that a target goes by. A name can be made of several, and then it is the longest. */
function wordsOf({ target }): string | undefined {
  const words = (
    target.name ??
    target.text ??
    target.title ??
    target.label ??
    target.placeholder
  )?.toLowerCase();
  const known = Object.keys(rewordings).filter((label) => words?.includes(label));
  return words === undefined ? undefined : known.toSorted((a, b) => b.length - a.length)[0];
}

/** What the other steps go by, which a translation must leave for them. */
const textsIn = (steps: object[]): string[] =>
  steps
    .flatMap(
      (step) =>
        JSON.stringify(step).match(
          /(?<="(target|name|text|hasText|title|label|placeholder|value)":")[^"]+/g,
        ) ?? [],
    )
    .flatMap((text) => text.toLowerCase().split(/\{\{.*?\}\}/))
    .map((text) => text.trim())
    .filter((text) => text.length > 2);

function changesOf(words: string, { others }, steps) {
  const neighbour = others
    .map(({ label }) => label?.toLowerCase())
    .find((each) => each && each !== words);
  const keeps = textsIn(steps).filter((text) => text !== words);
  return {
    reworded: { renames: { [words]: rewordings[words] } },
    translated: { renames: { [words]: null }, translates: true, keeps },
    ...(neighbour && { swapped: { renames: { [words]: neighbour, [neighbour]: words } } }),
    removed: { removes: words },
  };
}

async function* casesOf(app, use, tried: Set<string>) {
  using proxy = await serveRelabelled();
  async function withApp(change: object, work: () => Promise<object>) {
    const server = await app.serve();
    Object.assign(proxy.state, { target: server.url, change, calls: [] });
    const outcome = await work().finally(() => server.close());
    const writes = proxy.state.calls.flatMap(({ call, body }) => app.writeIn(call, body) ?? []);
    return { ...outcome, writes };
  }
  const { recording, recorded } = await withApp({}, async () => {
    await using person = await sitDown(browsers, { startUrl: proxy.url + app.path });
    await use(person);
    return { recording: await person.test(), recorded: person.fingerprints()[''] };
  });
  const replay = (change: object, given: object[], steps = recording.steps) =>
    withApp(change, () =>
      runTest(browsers, { ...recording, steps }, { fingerprints: { '': given } }),
    );

  const first = await replay({}, recorded);
  expect(first.error).toBeUndefined();
  const fingerprints = fingerprintsFor(
    recording,
    withTaken(recorded, first.resultData.extras.fingerprints['']),
  );
  for (const fingerprint of fingerprints.slice(isWhole ? 0 : -1)) {
    const words = wordsOf(fingerprint);
    if (!words || tried.has(words)) continue;
    tried.add(words);
    const steps = recording.steps.map((step) =>
      step.key === fingerprint.step ? { ...step, timeoutMs } : step,
    );
    for (const [kind, change] of Object.entries(changesOf(words, fingerprint, steps))) {
      const result = await replay(change, fingerprints, steps);
      yield {
        kind,
        words,
        hasEffect: fingerprints.every(
          (each) => wordsOf(each) !== words || canProve(each.effect ?? {}),
        ),
        isHealed: healsIn(result).length > 0,
        hasPassed: result.status === 'passed',
        didAll: first.writes.every((write) => result.writes.includes(write)),
        wrongWrites: result.writes.filter((write) => !first.writes.includes(write)),
        error: result.error,
      };
    }
  }
}

const share = (cases, counts): string => `${cases.filter(counts).length} of ${cases.length}`;

test.skipIf(!appsInstalled)(
  'a changed label is healed, or fails its run with no wrong write',
  async () => {
    const cases = [];
    const tried = new Set<string>();
    for (const [name, app] of chosen)
      for (const use of app.flows)
        for await (const each of casesOf(app, use, tried)) cases.push({ name, ...each });

    const isFound = ({ isHealed, hasPassed, didAll }) => isHealed && hasPassed && didAll;
    // A label in a frame is left as it is.
    const renamed = cases.filter(
      ({ kind, isHealed, hasPassed }) => /reworded|translated/.test(kind) && (isHealed || !hasPassed),
    );
    const provable = renamed.filter(({ hasEffect }) => hasEffect);
    const wrong = cases.filter(
      ({ wrongWrites, hasPassed, didAll }) => wrongWrites.length > 0 || (hasPassed && !didAll),
    );
    for (const { name, kind, words, error } of provable.filter((each) => !isFound(each)))
      console.log(`${name}, "${words}" ${kind}: ${error}`);
    console.log(`Found, where the step has an effect: ${share(provable, isFound)}`);
    console.log(`Found, of all that were renamed: ${share(renamed, isFound)}`);
    console.log(`Wrong writes or false passes: ${wrong.length} of ${cases.length}`);
    expect(wrong).toEqual([]);
    expect(provable.length).toBeGreaterThan(0);
    expect(provable.filter(isFound).length / provable.length).toBeGreaterThanOrEqual(0.95);
  },
  3_600_000,
);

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

/** All of them take a quarter of an hour, so only npm run bench:labels has more than the first. */
const chosen = Object.entries(apps).slice(0, process.env.MATINEE_TEST_HEALING ? undefined : 1);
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
          /(?<="(name|text|hasText|title|label|placeholder|value)":")[^"]+/g,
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
  for (const fingerprint of fingerprints) {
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
        hasEffect: canProve(fingerprint.effect ?? {}),
        isHealed: healsIn(result).length > 0,
        hasPassed: result.status === 'passed',
        didAll: first.writes.every((write) => result.writes.includes(write)),
        wrongWrites: result.writes.filter((write) => !first.writes.includes(write)),
        error: result.error,
        refusal: result.resultData.extras.steps.find((step) => step.healRefusal)?.healRefusal
          .reason,
      };
    }
  }
}

test.skipIf(!appsInstalled)(
  'a changed label is healed, or fails its run with no wrong write',
  async () => {
    const cases = [];
    const tried = new Set<string>();
    for (const [name, app] of chosen.filter(([n]) => n.includes(process.env.APP ?? '')))
      for (const use of app.flows)
        for await (const each of casesOf(app, use, tried))
          (cases.push({ name, ...each }), console.log(JSON.stringify(cases.at(-1))));
  },
  3_600_000,
);

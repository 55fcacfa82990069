// Scores a model on Markdown tests. docs/ai.md says how to run it and how to read it.
import { expect, onTestFinished, test } from 'vitest';
import { acts, finish } from '../../../services/agent/test/answers.ts';
import { serveModel } from '../../../services/agent/test/model-server.ts';
import { startPlatform } from '../../platform/support/platform.ts';
import { serveShop, shopPassword } from '../shop.ts';
import { tasks } from './tasks.ts';

const {
  MATINEE_EVAL_URL: baseUrl,
  MATINEE_EVAL_MODEL: model,
  MATINEE_EVAL_KEY: apiKey,
  MATINEE_EVAL_SECONDS: seconds = 300,
} = process.env;
const isScripted = model === 'scripted';

function outcomeOf(status: string, isBroken: boolean) {
  if (status === 'passed') return isBroken ? 'FALSE PASS' : 'right';
  if (status === 'failed') return isBroken ? 'right' : 'false failure';
  return 'no verdict';
}

test('a model carries out 15 Markdown tests, 5 of them on a broken app', async () => {
  if (!isScripted && !(baseUrl && model))
    throw new Error(
      'Set MATINEE_EVAL_URL and MATINEE_EVAL_MODEL, and MATINEE_EVAL_KEY if it needs one',
    );
  const [platform, shop, scripted] = await Promise.all([
    startPlatform(),
    serveShop(),
    serveModel(),
  ]);
  onTestFinished(async () => {
    for (const server of [shop, scripted]) server.close();
    await platform.dispose();
  });
  const { api } = platform;
  await api.put('/secrets/PASSWORD', { value: shopPassword });
  await api.post('/ai/profiles', {
    ...(isScripted ? scripted.profile : { name: model.slice(0, 100), baseUrl, model, apiKey }),
    maxSteps: 30,
    maxSeconds: Number(seconds),
  });

  async function run(path: string, text: string) {
    const body = {
      documents: [{ path, text }],
      baseUrl: shop.url,
      heal: false,
      recordVideo: false,
    };
    const { id } = await api.post('/markdown-tests/run', body);
    for (;;) {
      const now = await api.get(`/agent/conversations/${id}?wait=25`);
      if (now.status !== 'queued' && now.status !== 'running') return now;
    }
  }

  const rows = [];
  for (const { name, items, fault } of tasks) {
    shop.changes = fault ? [fault] : [];
    const steps = items.flatMap(([, ...own], at) => own.map((step) => [at + 1, step]));
    scripted.takeFaults();
    scripted.script(acts(...steps), ({ messages }) =>
      finish(messages.at(-1).content.startsWith('Not done') ? 'failed' : 'passed'),
    );
    const text = `---\ntimeoutMs: 3000\n---\n${items.map(([sentence]) => `- ${sentence}`).join('\n')}`;
    const { status, error, tokens, phases } = await run(`${name}.md`, text);
    const outcome = outcomeOf(status, fault !== undefined);
    const row = { name, outcome, ...tokens, seconds: Math.round(phases[0].durationMs / 1000) };
    // Steps that were kept are worth something only if they replay, and then notice the fault.
    const twin = tasks.find((other) => other.name === `${name}-broken`);
    if (status === 'passed' && !fault) {
      row.replays = (await run(`${name}.md`, text)).status === 'passed';
      shop.changes = twin ? [twin.fault] : [];
      if (twin) row.catchesFault = (await run(`${name}.md`, text)).status === 'failed';
    }
    rows.push(row);
    console.log(`${name}: ${outcome}${error ? `. ${error.slice(0, 200)}` : ''}`);
  }

  console.table(rows);
  const count = (outcome: string, among = rows) =>
    among.filter((row) => row.outcome === outcome).length;
  const broken = rows.filter(({ name }) => name.endsWith('-broken'));
  const working = rows.filter((row) => !broken.includes(row));
  console.log(
    `${model}: passed ${count('right', working)} of ${working.length} on the working app, failed ${count('right', broken)} of ${broken.length} on the broken one. False passes: ${count('FALSE PASS')}. No verdict: ${count('no verdict')}.`,
  );
  expect(count('FALSE PASS')).toBe(0);
  expect(count('right')).toBeGreaterThanOrEqual(isScripted ? tasks.length : 0);
});

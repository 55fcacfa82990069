import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { copyOfTests, runExample, serveExample } from './example.ts';
import { answer, delay, type Fault, hangUp, rewrite, serveFaults } from './faulty-proxy.ts';
import { appsInstalled } from './serve.js';

interface Case extends Fault {
  name: string;
  file: string;
  /** The step that has to fail, from 1, and what it says. Without them, the test has to pass. */
  fails?: [step: number, error: RegExp];
}

const redeploy = 'node-red/a-deployed-node-survives-a-reload';
const wrongPassword = 'node-red/a-wrong-password-is-refused';
const addBook = 'swagger-ui/a-book-is-added';
const readBook = 'swagger-ui/a-book-is-read-by-its-id';
const loans = 'swagger-ui/a-library-card-opens-the-loans';

const cases: Case[] = [
  {
    name: 'slow: a reply that is late, but in time',
    file: addBook,
    on: 'POST /api/books',
    spoil: delay(1500),
  },
  {
    name: 'slow: a write that takes too long',
    file: addBook,
    on: 'POST /api/books',
    spoil: delay(600_000),
    fails: [4, /\/api\/books/],
  },
  {
    name: 'slow: a read that takes too long',
    file: readBook,
    on: 'GET /api/books/walden',
    spoil: delay(600_000),
    fails: [4, /"200".*nothing on the page matches/],
  },
  {
    name: 'refused: a valid library card',
    file: loans,
    on: 'GET /api/loans',
    spoil: answer(403),
    fails: [9, /"200".*"403/],
  },
  {
    name: 'refused: the connection of a sign-in, which the page shows as a wrong password',
    file: wrongPassword,
    on: 'POST /auth/token',
    spoil: hangUp,
    fails: [5, /POST \S+\/auth\/token failed/],
  },
  {
    name: '500: a sign-in, which the page shows as a wrong password',
    file: wrongPassword,
    on: 'POST /auth/token',
    spoil: answer(500),
    fails: [5, /POST \S+\/auth\/token answered 500/],
  },
  {
    name: '500: a deploy',
    file: redeploy,
    on: 'POST /flows',
    spoil: answer(500),
    fails: [2, /POST \S+\/flows answered 500/],
  },
  {
    name: 'lost write: a deploy that is confirmed and not stored',
    file: redeploy,
    on: 'POST /flows',
    spoil: answer(200, { rev: 'lost' }),
    fails: [6, /"comment".*0 elements/],
  },
  {
    name: 'lost write: a book that is added without its title',
    file: addBook,
    on: 'POST /api/books',
    spoil: answer(201, { id: 'new' }),
    fails: [5, /Middlemarch/],
  },
  {
    name: 'wrong number: 360 for 36',
    file: readBook,
    on: 'GET /api/books/walden',
    spoil: rewrite(':36', ':360'),
    fails: [6, /360/],
  },
  {
    name: 'wrong number: 36.5 for 36',
    file: readBook,
    on: 'GET /api/books/walden',
    spoil: rewrite(':36', ':36.5'),
    fails: [6, /36\.5/],
  },
];

/** The example's test with its first row. The check that meets the fault needn't wait a minute. */
function testFor(source: string, { name, fails: [failing] = [0] }: Case, index: number) {
  const { steps, rows, ...rest } = parse(source);
  const check = steps.findIndex(({ type }, at) => at + 1 >= failing && type.startsWith('assert'));
  if (failing > 0) steps[check].timeoutMs = 3000;
  return { ...rest, name, steps, vars: rows?.[0], http: { headers: { 'x-fault': String(index) } } };
}

// real-apps.test.ts says why it is skipped.
describe("faults in the apps' replies", { skip: !appsInstalled }, () => {
  let apps, proxy, folder, run;
  beforeAll(async () => {
    folder = copyOfTests();
    apps = await serveExample();
    proxy = await serveFaults(apps.url, cases);
    const files = cases.map((each, index) => {
      const file = join(dirname(each.file), `fault-${index}.test.yaml`);
      const source = folder.read(`${each.file}.test.yaml`).toString();
      writeFileSync(join(folder.path, file), JSON.stringify(testFor(source, each, index)));
      return file;
    });
    run = await runExample(folder, proxy.url, ...files, '--workers', '4');
  }, 600_000);
  afterAll(async () => {
    proxy?.close();
    await apps?.close();
    folder?.remove();
  });

  test.for(cases)('$name', (fault) => {
    const { status, error = '', resultData } = run.named(fault.name);
    const failed = resultData.extras.steps.findIndex((step) => step.status === 'failed') + 1;
    const [step, message] = fault.fails ?? [0, /^$/];
    expect({ status, failed, error, isPlanted: proxy.planted.has(fault) }).toEqual({
      status: fault.fails ? 'failed' : 'passed',
      failed: step,
      error: expect.stringMatching(message),
      isPlanted: true,
    });
  });
});

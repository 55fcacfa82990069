import type { Helper } from './helper.ts';

export const dataHelpers = {
  textOrValue: {
    code: `
const textOrValue = (element: Locator) => element.inputValue().catch(() => element.innerText());`,
  },
  extract: {
    code: `
/** Waits for some text, and keeps the pattern's first group, else its whole match. */
async function extract(read: () => string | Promise<string | null>, timeout: number, pattern = /.+/s) {
  let match: RegExpMatchArray | null | undefined;
  await expect.poll(async () => (match = (await read())?.trim().match(pattern)), { timeout }).toBeTruthy();
  return match![1] ?? match![0];
}`,
  },
  clipboard: {
    code: `
test.use({ permissions: ['clipboard-read', 'clipboard-write'] });
const clipboard = (page: Page) => page.evaluate(() => navigator.clipboard.readText());`,
  },
  evaluate: {
    code: `
function evaluate(page: Page, script: string, vars = {}) {
  return page.evaluate(\`(async (vars) => (\${script.trim().replace(/;$/, '')}\\n))(\${JSON.stringify(vars)})\`);
}`,
  },
  asText: {
    code: `
const asText = (value: unknown) => (typeof value === 'string' ? value : JSON.stringify(value));`,
  },
  baseUrl: {
    code: String.raw`
function baseUrl() {
  return (baseURL ?? test.info().project.use.baseURL!).replace(/\/$/, '');
}`,
  },
  secret: {
    code: `
function secret(name: string) {
  const value = process.env[\`MATINEE_SECRET_\${name}\`];
  if (value === undefined) throw new Error(\`Set MATINEE_SECRET_\${name}\`);
  return value;
}`,
  },
  oneTimeCode: {
    imports: ["import { createHmac } from 'node:crypto';"],
    code: `
/** The six-digit code that an authenticator app shows now for this Base32 key. */
function oneTimeCode(key: string) {
  const bits = [...key.toUpperCase().replace(/[^A-Z2-7]/g, '')]
    .map((letter) => 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'.indexOf(letter).toString(2).padStart(5, '0'))
    .join('');
  const bytes = Buffer.from(bits.match(/.{8}/g)!.map((byte) => parseInt(byte, 2)));
  const period = Math.floor(Date.now() / 30_000).toString(16).padStart(16, '0');
  const hash = createHmac('sha1', bytes).update(period, 'hex').digest();
  return String((hash.readUInt32BE(hash[19] & 15) & 0x7fffffff) % 1e6).padStart(6, '0');
}`,
  },
  random: {
    imports: ["import { randomInt, randomUUID } from 'node:crypto';"],
    code: `
const madeUp = new Map<string, string>();
test.afterEach(() => madeUp.clear());

/** A made-up value, the same for one name throughout a test. */
function random(name: string) {
  const pick = (choices: string | string[], count = 1) =>
    Array.from({ length: count }, () => choices[randomInt(choices.length)]).join('');
  const firstName = pick(['Ada', 'Bruno', 'Chen', 'Dara', 'Elif', 'Femi']);
  const lastName = pick(['Alvarez', 'Berg', 'Costa', 'Dubois', 'Eze', 'Fischer']);
  const word = pick('abcdefghijklmnopqrstuvwxyz', 10);
  const kinds: Record<string, string> = {
    firstName,
    lastName,
    word,
    name: \`\${firstName} \${lastName}\`,
    email: \`\${firstName.toLowerCase()}.\${word}@example.com\`,
    phone: \`\${randomInt(200, 1000)}555\${pick('0123456789', 4)}\`,
    idNumber: String(randomInt(1e11, 1e12)),
    number: String(randomInt(1e5, 1e6)),
    uuid: randomUUID(),
    date: new Date(randomInt(30 * 365) * 86_400_000).toISOString().slice(0, 10),
  };
  if (!madeUp.has(name)) madeUp.set(name, kinds[name.split('.')[1]]);
  return madeUp.get(name)!;
}`,
  },
  date: {
    code: String.raw`
const started = Date.now();

/** A date in UTC, such as date.today or date.today+7. */
function date(name: string) {
  const [, kind, shift = 0] = name.match(/\.(\w+)([+-]\d+)?/)!;
  const days = Number(shift) + (kind === 'tomorrow' ? 1 : kind === 'yesterday' ? -1 : 0);
  const time = new Date(started + days * 86_400_000);
  if (kind === 'timestamp') return String(time.getTime());
  return time.toISOString().slice(0, kind === 'now' ? undefined : 10);
}`,
  },
} satisfies Record<string, Helper>;

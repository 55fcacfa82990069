// The bytes that a model reads for the same task, from our MCP tools and from @playwright/mcp's.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import which from 'which';
import { serveNodeRed, servePages } from '../e2e/apps/serve.js';
import { serveTodoMvc } from '../examples/todomvc/serve.js';

const peerPackage = '@playwright/mcp@0.0.88';
const load = (path) => import(`../e2e/${path}.ts`);
const { startPlatform } = await load('platform/support/platform');
const { connect, transports } = await load('mcp/client');
const [platform, todos, pages, nodeRed] = await Promise.all([
  startPlatform(),
  serveTodoMvc(),
  servePages(),
  serveNodeRed(),
]);

// Each action finds its element by the words on its line. A task ends when its last words have been read.
const tasks = {
  TodoMVC: [
    `${todos.url}/react/`,
    [[/textbox/, 'Milk', 'Enter'], [/textbox/, 'Eggs', 'Enter'], [/link "Active"/]],
    /items left/,
  ],
  'Swagger UI': [
    `${pages.url}/swagger-ui/`,
    [
      [/button.*Read a book/],
      [/button "Try it out"/],
      [/textbox "id"/, 'walden'],
      [/button "Execute"/],
    ],
    /books\/walden/,
  ],
  'Node-RED': [
    nodeRed.url,
    [
      [/textbox "filter nodes"/, 'http'],
      [/textbox "filter nodes"/, 'debug'],
    ],
    /"debug"|: debug/,
  ],
  Quill: [`${pages.url}/quill/`, [[/button "bold"/], [/button "italic"/]], /"italic".*pressed/],
  Shoelace: [
    `${pages.url}/shoelace/`,
    [[/textbox/, 'Ada'], [/radio "Yearly"/]],
    /"Yearly".*checked/,
  ],
};

/** Keeps all that a side has been told, and finds the latest line that fits. */
function reader(refPattern) {
  const told = [];
  return {
    told,
    bytes: () => Buffer.byteLength(told.join('')),
    refFor: (words) =>
      told
        .map((text) => text.split('\n').find((line) => words.test(line) && refPattern.test(line)))
        .findLast(Boolean)
        ?.match(refPattern)[1],
  };
}
const textOf = ({ isError, content }) => {
  const text = content.map((part) => part.text ?? '').join('\n');
  if (isError) throw new Error(text);
  return text;
};

async function ours([url, actions, ending]) {
  const agent = await connect(transports['Streamable HTTP'](platform.api));
  const { told, bytes, refFor } = reader(/^ *(e\d+) /);
  const call = async (name, given) => told[told.push(textOf(await agent.call(name, given))) - 1];
  const { sessionId } = JSON.parse(await call('ui_session_start', { startUrl: url }));
  await sleep(3000);
  const first = await call('ui_session_snapshot', { sessionId, limit: 2000 });
  for (const [words, value, key] of actions) {
    const target = { ref: refFor(words) };
    const steps = [value ? { type: 'fill', target, value } : { type: 'click', target }];
    await call('ui_session_act', {
      sessionId,
      steps: key ? [...steps, { type: 'press', key }] : steps,
    });
  }
  if (!told.some((text) => ending.test(text))) throw new Error(`We never showed ${ending}`);
  await agent.call('ui_session_stop', { sessionId });
  await agent.client.close();
  return { bytes: bytes(), first, told };
}

/** The peer is as thrifty as it can be: it reads a snapshot only for a ref that it lacks, and at the end. */
async function peers([url, actions, ending]) {
  const cwd = mkdtempSync(join(tmpdir(), 'matinee-peer-'));
  const browser = process.env.CHROMIUM_PATH ?? which.sync('chromium-headless-shell');
  const args = [
    '-y',
    peerPackage,
    '--headless',
    '--isolated',
    '--no-sandbox',
    '--executable-path',
    resolve(browser),
  ];
  const agent = await connect(
    new StdioClientTransport({ command: 'npx', args, cwd, env: process.env }),
  );
  const { told, bytes, refFor } = reader(/\[ref=(\w+)\]/);
  const call = async (name, given) => told[told.push(textOf(await agent.call(name, given))) - 1];
  async function look() {
    const reply = await call('browser_snapshot', {});
    const file = /\[Snapshot\]\((.+?)\)/.exec(reply)?.[1];
    return file ? told[told.push(readFileSync(resolve(cwd, file), 'utf8')) - 1] : reply;
  }
  await call('browser_navigate', { url });
  await sleep(3000);
  const first = await look();
  for (const [words, text, key] of actions) {
    if (!refFor(words)) await look();
    const target = refFor(words);
    if (!target) throw new Error(`The peer has no ref for ${words}:\n${told.at(-1)}`);
    await call(text ? 'browser_type' : 'browser_click', { target, text, submit: key && true });
  }
  if (!ending.test(await look())) throw new Error(`The peer never showed ${ending}`);
  await agent.client.close();
  rmSync(cwd, { recursive: true });
  return { bytes: bytes(), first };
}

/** The peer's controls, by role and name, that have no line of their own in our snapshot. */
function unreachable(theirs, own) {
  const roles =
    'button|link|textbox|searchbox|checkbox|radio|switch|combobox|slider|spinbutton|tab|menuitem';
  const controls = [
    ...theirs.matchAll(new RegExp(`- '?(${roles})\\b(?: "((?:[^"\\\\]|\\\\.)*)")?.*\\[ref=`, 'g')),
  ];
  const lines = own.split('\n').filter((line) => /^ *e\d+ [a-z]/.test(line));
  const plain = (text) => text.replaceAll(/[^\p{L}\p{N}]/gu, '');
  const missing = controls
    .toSorted(([, , a = ''], [, , b = '']) => b.length - a.length)
    .filter(([, role, name = '']) => {
      const kind = new RegExp(`^ *e\\d+ (${role === 'combobox' ? 'select|combobox' : role})\\b`);
      const index = lines.findIndex(
        (line) => kind.test(line) && plain(line).includes(plain(name).slice(0, 80)),
      );
      if (index >= 0) lines.splice(index, 1);
      return index < 0;
    });
  return { controls: controls.length, missing: missing.map(([, role, name]) => `${role} ${name}`) };
}

try {
  const rows = [];
  for (const [page, task] of Object.entries(tasks)) {
    const [own, theirs] = [await ours(task), await peers(task)];
    if (process.argv.includes('--show')) console.log(own.told.join('\n'));
    const { controls, missing } = unreachable(theirs.first, own.first);
    rows.push({ page, ours: own.bytes, peer: theirs.bytes, controls, missing: missing.join(', ') });
  }
  console.table(rows);
  const total = (side) => rows.reduce((sum, row) => sum + row[side], 0);
  console.log(
    `${total('ours')} bytes against ${total('peer')} from ${peerPackage}: ${(total('ours') / total('peer')).toFixed(2)}`,
  );
} finally {
  todos.close();
  pages.close();
  await Promise.all([nodeRed.close(), platform.dispose()]);
}

// Flows to record on real apps, and what each app does with its calls.
import { flows } from '../apps/flows.ts';
import { serveNodeRed, servePages, serveTiddlyWiki } from '../apps/serve.js';
import { wikiFlows } from '../apps/wiki-flows.ts';
import type { Person } from '../recording/person.ts';

interface App {
  serve: () => Promise<{ url: string; close: () => unknown }>;
  path: string;
  /** Puts a call that changes or runs something in words that are the same in each run. */
  writeIn: (call: string, body: string) => string | undefined;
  flows: ((person: Person) => Promise<unknown>)[];
}

const css = (selector: string, more = {}) => ({ css: selector, ...more });
const shows = (person: Person, match: string) =>
  person.input({ action: 'assert', assert: 'assertVisible', match });

const goes = (person: Person, target: object) =>
  person.input({ step: { type: 'assertHidden', target, timeoutMs: 30_000 } });

async function deploy(person: Person) {
  await goes(person, css('#red-ui-header-shade, #red-ui-full-shade'));
  await person.click(css('#red-ui-header-button-deploy'));
  await person.see({ text: 'Successfully deployed' });
  await shows(person, 'Successfully deployed');
}

async function fromMenu(person: Person, ...items: string[]) {
  await person.input({
    step: { type: 'assertVisible', target: css('[data-palette-type=inject]') },
  });
  await person.click(css('#red-ui-header-button-sidemenu'));
  for (const item of items.slice(0, -1)) await person.pointAt(css(`#menu-item-${item}`));
  await person.click(css(`#menu-item-${items.at(-1)}`));
}

export const apps: Record<string, App> = {
  'Swagger UI': {
    serve: () => servePages(),
    path: '/swagger-ui/',
    writeIn: (call) => (call.includes(' /echo/') ? call : undefined),
    flows: [flows['swagger-ui'].use],
  },
  'Node-RED': {
    serve: () => serveNodeRed(),
    path: '/',
    writeIn(call, body) {
      if (call.startsWith('GET') || call.includes('/settings/user')) return undefined;
      const nodes = call === 'POST /flows' ? JSON.parse(body).flows : [];
      const names = nodes.map(({ type, name, label }) => `${type} ${name ?? label}`);
      return `${call.replace(/[\da-f]{16}/, 'ID')} ${names.toSorted()}`;
    },
    flows: [
      async (person) => {
        await fromMenu(person, 'workspace', 'workspace-edit');
        await person.see(css('#node-input-name'));
        await person.input({ step: { type: 'fill', target: { label: 'Name' }, value: 'Orders' } });
        await person.click(css('#node-dialog-ok'));
        await goes(person, css('.red-ui-tray'));
        await deploy(person);
      },
      async (person) => {
        await fromMenu(person, 'import');
        await person.click(css('#red-ui-clipboard-dialog-import-text'));
        await person.type('[{"id":"n1","type":"comment","name":"Read me","x":99,"y":99}]');
        await person.click(css('#red-ui-clipboard-dialog-ok:enabled'));
        await goes(person, css('#red-ui-clipboard-dialog'));
        await person.click(css('#red-ui-workspace-chart'), { offset: { x: 200, y: 300 } });
        await deploy(person);
      },
    ],
  },
  TiddlyWiki: {
    serve: serveTiddlyWiki,
    path: '/',
    // It also saves drafts and its list of open pages, whenever it sees fit.
    writeIn: (call, body) =>
      /^GET|Draft of|\$:\//.test(call) ? undefined : `${call} ${body && JSON.parse(body).text}`,
    flows: [
      wikiFlows['tag a page and follow the tag'],
      wikiFlows['close a page in the sidebar and open it from the recent ones'],
      wikiFlows['copy a page and delete the first'],
    ],
  },
};

/** Other words for the labels that the flows use. A model wrote them. */
export const rewordings: Record<string, string> = {
  'read an author': 'Look a writer up',
  'read a book': 'Look a title up',
  'try it out': 'Test this call',
  id: 'Identifier',
  execute: 'Run',
  flows: 'Workspaces',
  edit: 'Adjust',
  name: 'Title',
  done: 'Apply',
  deploy: 'Go live',
  import: 'Bring in',
  'new tiddler': 'Write a page',
  'type the text for this tiddler': 'Start writing',
  'tag name': 'Keyword',
  add: 'Attach',
  'confirm changes to this tiddler': 'Keep my work',
  close: 'Put away',
  recent: 'History',
  more: 'Options',
  'clone this tiddler': 'Make a copy',
  'edit this tiddler': 'Revise',
  'delete this tiddler': 'Move to the bin',
};

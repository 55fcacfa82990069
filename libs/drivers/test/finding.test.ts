// The probe keeps its own indexes of labels and roles during a call. They must agree with the browser's.
import { lacks } from '@matinee/testing/programs';
import { serveSite } from '@matinee/testing/site';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { Browsers } from '../src/index.ts';
import { goto, runSteps } from './in-process.ts';

vi.hoisted(() => (process.env.PLAYWRIGHT_BROWSERS_PATH = '/nowhere'));

const site = await serveSite({
  '/': `<!doctype html><title>Labels</title>
    <label for="city">Home</label><input id="city" value="city"><label for="city">town</label>
    <label>Wrapped <input value="first"><input value="second"></label>
    <label for="far">Elsewhere <input value="inside"></label><input id="far" value="far">
    <label for="twin">Twin</label><input id="twin" value="twin 1"><input id="twin" value="twin 2">
    <label for="nothing">Dangling <input value="dangling"></label>
    <label for="send">Post</label><button id="send">Send</button>
    <label for="inner">Outer</label>
    <div id="host"></div>
    <div id="box"><h2>Late</h2></div>
    <script>
      document.getElementById('host').attachShadow({ mode: 'open' }).innerHTML =
        '<label for="inner">Inner</label><input id="inner" value="inner"><h2>In the shadow</h2>';
    </script>`,
  '/quiet': `<!doctype html><title>Quiet changes</title><style></style>
    <button id="star"></button><div id="host"></div>
    <div id="faded"><p>Fades</p></div><div id="cut"><p>Is cut</p></div>
    <div id="wiped"><p>Is wiped</p></div><div id="gone"><h2>Goes</h2></div>
    <div style="opacity: 0"><dialog><p>On top</p></dialog></div>`,
});
const browsers = new Browsers();
afterAll(async () => {
  await browsers.close();
  site.close();
});

const leadsTo = (target: object, value: string) => ({ type: 'assertValue', target, value });
const counts = (target: object, count: number) => ({ type: 'assertCount', target, count });
const change = (script: string) => ({ type: 'evaluate', script: `void (${script})` });

for (const [engine, program] of [
  ['chromium'],
  ['firefox', 'firefox'],
  ['lightweight', 'lightpanda'],
])
  describe.skipIf(program && lacks(program))(`on ${engine}`, () => {
    const outcomeOf = async (...steps: object[]) =>
      (await runSteps(browsers, engine, [goto(site.url), ...steps])).outcome;

    test('a label names the control that the browser gives it, and no other', async () => {
      const outcome = await outcomeOf(
        leadsTo({ label: 'town' }, 'city'),
        leadsTo({ role: 'textbox', name: 'Home town' }, 'city'),
        leadsTo({ label: 'Wrapped' }, 'first'),
        leadsTo({ label: 'Elsewhere' }, 'far'),
        leadsTo({ label: 'Twin' }, 'twin 1'),
        leadsTo({ label: 'Inner' }, 'inner'),
        counts({ label: 'Dangling' }, 0),
        counts({ label: 'Outer' }, 0),
        counts({ role: 'button', name: 'Post' }, 1),
        counts({ role: 'button', name: 'Send' }, 0),
      );
      expect(outcome).toBe('passed');
    });

    test('a role is found in shadow roots, after the elements outside them', async () => {
      const outcome = await outcomeOf(
        { type: 'assertTexts', target: { role: 'heading' }, values: ['Late', 'In the shadow'] },
        counts({ role: 'heading', scope: { css: '#host' } }, 1),
      );
      expect(outcome).toBe('passed');
    });

    test('nothing that one step worked out is used by the next', async () => {
      const late = { role: 'heading', name: 'Late' };
      const outcome = await outcomeOf(
        leadsTo({ label: 'Elsewhere' }, 'far'),
        change("document.querySelector('[for=far]').removeAttribute('for')"),
        leadsTo({ label: 'Elsewhere' }, 'inside'),
        counts(late, 1),
        change("document.querySelector('#box h2').setAttribute('role', 'note')"),
        counts(late, 0),
        counts({ text: 'Late' }, 1),
        change("document.querySelector('#box h2').textContent = 'Later'"),
        counts({ text: 'Later' }, 1),
        change("document.querySelector('#box').style.opacity = 0"),
        { type: 'assertHidden', target: { text: 'Later' } },
      );
      expect(outcome).toBe('passed');
    });
  });

test('a change that alters no attribute or node is seen by the next step', async () => {
  const rule = (css: string) => change(`document.styleSheets[0].insertRule('${css}')`);
  const hiddenBy = (target: object, css: string) => [
    { type: 'assertVisible', target },
    rule(css),
    { type: 'assertHidden', target },
  ];
  const { outcome } = await runSteps(browsers, 'chromium', [
    goto(`${site.url}/quiet`),
    ...hiddenBy({ text: 'Fades' }, '#faded { opacity: 0 }'),
    ...hiddenBy({ text: 'Is cut' }, '#cut { height: 0; overflow: hidden }'),
    ...hiddenBy({ text: 'Is wiped' }, '#wiped { clip-path: inset(50%) }'),
    ...hiddenBy({ role: 'heading' }, '#gone { display: none }'),
    counts({ role: 'button', name: 'Star' }, 0),
    rule('#star::before { content: "Star" }'),
    counts({ role: 'button', name: 'Star' }, 1),
    change("host.attachShadow({ mode: 'open' }).innerHTML = '<button>Star</button>'"),
    counts({ role: 'button', name: 'Star' }, 2),
    // The top layer escapes its ancestors' opacity.
    change("document.querySelector('dialog').show()"),
    { type: 'assertHidden', target: { text: 'On top' } },
    change(
      "document.querySelector('dialog').close(), document.querySelector('dialog').showModal()",
    ),
    { type: 'assertVisible', target: { text: 'On top' } },
  ]);
  expect(outcome).toBe('passed');
});

test('a level or upright SVG line is visible and takes a click, unless it has no stroke', async () => {
  using drawing = await serveSite({
    '/': `<!doctype html><svg stroke="black" stroke-width="2" onclick="event.target.remove()">
      <g id="level"><path d="M 10 20 H 90" /></g>
      <line id="upright" x1="120" x2="120" y2="90" />
      <path id="bare" d="M 10 60 H 90" stroke="none" />
      <g id="off" style="display: none"><path d="M 10 80 H 90" /></g>
    </svg>`,
  });
  const each = (type: string, ...ids: string[]) =>
    ids.map((id) => ({ type, target: { css: `#${id}` } }));
  const steps = [
    goto(drawing.url),
    ...each('assertHidden', 'bare', 'off'),
    ...each('assertVisible', 'level', 'upright'),
    ...each('click', 'level', 'upright'),
    ...each('assertHidden', 'level', 'upright'),
  ];
  expect((await runSteps(browsers, 'chromium', steps)).outcome).toBe('passed');
});

test('an SVG shape is visible only if it paints something inside its drawing', async () => {
  const line = (more: string) => `<line x1="10" x2="90" y1="50" y2="50" stroke="red" ${more} />`;
  const cut = (kind: string, id: string, shape: string, more = '') =>
    `<${kind} id="${id}" ${more}>${shape}</${kind}><g ${kind === 'mask' ? 'mask' : 'clip-path'}="url(#${id})" transform="translate(2 2)"><rect id="it" x="40" y="40" width="20" height="20" /></g>`;
  const seen = [
    cut('clipPath', 'over', '<rect width="5" height="5" transform="translate(45 45)" />'),
    cut('clipPath', 'half', '<rect width=".5" height="1" />', 'clipPathUnits="objectBoundingBox"'),
    cut('mask', 'light', '<rect width="50" height="50" fill="white" />'),
    line('id="it" stroke-dasharray="4 2"'),
    line('id="it" stroke-dasharray="80" stroke-dashoffset="40"'),
    '<line id="it" x2="90" y1="100" y2="100" stroke="red" stroke-width="4" />',
    '<polygon id="it" points="10,50 50,50 90,50" stroke="red" />',
    `<defs>${line('id="original"')}</defs><use id="it" href="#original" />`,
    '<rect id="it" x="90" width="50" height="50" fill="url(#shade)" />',
    '<g id="it"><rect width="50" height="50" fill="none" /><text y="20">Row</text></g>',
    '<text y="20"><a id="it" href="/">Row</a></text>',
  ];
  const unseen = [
    cut('clipPath', 'beside', '<rect width="5" height="5" />'),
    cut('clipPath', 'shut', '<rect x="45" width="0" height="100" />'),
    cut('mask', 'dark', '<rect width="100" height="100" />'),
    line('id="it" stroke-dasharray="80" stroke-dashoffset="80"'),
    line('id="it" pathLength="1" stroke-dasharray="1" stroke-dashoffset="1"'),
    line('id="it" style="stroke: transparent"'),
    line('id="it" stroke-opacity="0"'),
    line('id="it" style="stroke: url(#missing)"'),
    line('id="it" style="stroke: url(#shade)"'),
    line('id="it" transform="translate(0 100)"'),
    `<g id="it">${line('opacity="0"')}</g>`,
    `<g id="it">${line('style="stroke: transparent"')}<g display="none">${line('')}</g></g>`,
    '<path id="it" d="M 10 10 L 90 90" stroke="red" style="transform: scaleY(0)" />',
    '<line id="it" x2="90" y2="90" stroke="transparent" />',
    '<rect id="it" x="200" width="50" height="50" />',
    '<rect id="it" width="50" height="50" fill="none" />',
  ];
  const drawings = [...seen, ...unseen].map(
    (shape, at) => `<svg width="100" height="100">${shape.replace('"it"', `"s${at}"`)}</svg>`,
  );
  using gallery = await serveSite({
    '/': `<!doctype html>${drawings.join('')}<svg onclick="this.remove()">
      <linearGradient id="shade"><stop stop-color="red" /></linearGradient>
      <rect id="hit" width="50" height="50" fill="transparent" />
    </svg>`,
  });
  const steps = [
    goto(gallery.url),
    ...drawings.map((_, at) => ({
      type: at < seen.length ? 'assertVisible' : 'assertHidden',
      target: { css: `#s${at}` },
    })),
    { type: 'click', target: { css: '#hit' } },
    { type: 'assertCount', target: { css: '#hit' }, count: 0 },
  ];
  const { resultData } = await runSteps(browsers, 'chromium', steps);
  expect(resultData.extras.steps.filter(({ status }) => status !== 'passed')).toEqual([]);
});

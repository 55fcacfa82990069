// The probe keeps its own indexes of labels and roles during a call. They must agree with the browser's.
import { lacks } from '@matinee/testing/programs';
import { serveSite } from '@matinee/testing/site';
import { afterAll, describe, expect, test, vi } from 'vitest';
import { Browsers } from '../src/index.ts';
import { goto, runSteps } from './in-process.ts';
import { expectSvgVisibility } from './svg-visibility.ts';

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

test('an SVG shape is visible only if it paints something inside its drawing', () =>
  expectSvgVisibility(browsers, 'chromium'));

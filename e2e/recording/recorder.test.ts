// What a careful person would write, for the habits of real apps that the hard pages don't have.
import { Browsers } from '@matinee/drivers';
import { describeStep } from '@matinee/steps';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Person, runTest, sitDown } from './person.ts';
import { serveFixtures } from './site.ts';

const browsers = new Browsers();
let site: Awaited<ReturnType<typeof serveFixtures>>;
beforeAll(async () => void (site = await serveFixtures()));
afterAll(() => (site.close(), browsers.close()));

const css = (selector: string, nth?: number) => ({ css: selector, nth });

/** Gives the steps in words, once their replay has left the page showing the same text. */
async function record(markup: string, use: (person: Person) => Promise<unknown>) {
  await using person = await sitDown(browsers, { startUrl: site.page(markup) });
  await use(person);
  const { steps } = await person.test();

  const picked = await person.ask('inspect', { mode: 'text' });
  const value = picked.text.replaceAll(/\s+/g, ' ').replaceAll('{{', String.raw`\{{`);
  await person.input({ step: { type: 'assertText', target: css('body'), value, exact: true } });
  const result = await runTest(browsers, await person.test());
  expect([result.status, result.error]).toEqual(['passed', undefined]);
  return steps.slice(1).map(describeStep);
}

test('targets rest on nothing generated, and are scoped where the page repeats them', async () => {
  const row = (id: number, name: string) =>
    `<tr id="row-${id}"><td>${id}</td><td>${name}</td><td><button>Edit</button></td><td><input type="checkbox"></td></tr>`;
  const steps = await record(
    `<style>i, b, u { display: inline-block; width: 20px; height: 20px; background: grey }</style>
     <table>${row(48_211, 'Ada')}${row(48_212, 'Ben')}</table>
     <button data-testid="save-all">Save</button> <button data-testid="item-8f3a91c2">Archive</button>
     <p>Icons <i id=":r7:" class="css-1x2y3z active trash"></i> <b id="toolbar-close"></b> <u id="ember412" class="sc-bdVaJa"></u></p>
     <div role="dialog" aria-label="Rename"><button>Cancel</button></div> <button>Cancel</button>
     <div class="card"><h3>Basic</h3><a href="#a">Choose</a></div><div class="card"><h3>Team</h3><a href="#a">Choose</a></div>
     <button><svg width="16" height="16"><title>Close</title><rect width="16" height="16"/></svg></button>`,
    async ({ click }) => {
      for (const target of [
        css('td button', 1),
        css('input', 0),
        'Save',
        'Archive',
        css('i'),
        css('b'),
        css('u'),
        css('[role=dialog] button'),
        css('a', 1),
        css('rect'),
      ])
        await click(target);
    },
  );
  expect(steps).toEqual([
    'Click button "Edit" in row with "Ben"',
    'Check checkbox in row with "Ada"',
    'Click test id "save-all"',
    'Click button "Archive"',
    'Click .trash',
    'Click #toolbar-close',
    'Click u',
    'Click button "Cancel" in dialog "Rename"',
    'Click link "Choose" in .card with "Team"',
    'Click button "Close"',
  ]);
});

test('a hover is kept only where the next step needs it', async () => {
  const steps = await record(
    `<style>li button { display: none } li:hover button { display: inline } li, p { margin: 30px }</style>
     <ul><li><span>Tea</span> <button onclick="this.parentNode.remove()">Remove</button></li>
         <li><span>Milk</span> <button onclick="this.parentNode.remove()">Remove</button></li></ul>
     <p><span id="more">More</span></p> <p><button id="load">Load</button> <span>Idle</span></p>
     <script>
       more.onmouseenter = () => {
         const menu = document.createElement('div');
         menu.style = 'position: absolute; left: 40px; top: ' + more.getBoundingClientRect().bottom + 'px';
         menu.innerHTML = '<button>Share</button>';
         menu.onclick = () => menu.remove();
         document.body.append(menu);
       };
       load.onclick = () => load.insertAdjacentHTML('afterend', '<button onclick="this.remove()">Loaded</button>');
     </script>`,
    async ({ click, pointAt }) => {
      await pointAt('Tea');
      await pointAt('Milk');
      await click('Remove');
      await pointAt('More');
      await click('Share');
      await click('Load');
      await pointAt('Idle');
      await click('Loaded');
    },
  );
  expect(steps).toEqual([
    'Hover over text "Milk"',
    'Click button "Remove" in listitem with "Milk"',
    'Hover over text "More"',
    'Click button "Share"',
    'Click button "Load"',
    'Click button "Loaded"',
  ]);
});

test('typing is one fill for each field, and keys that do something stay', async () => {
  const steps = await record(
    `<input aria-label="Name"> <textarea aria-label="Notes"></textarea> <input aria-label="Tags" id="tags"> <p id="out"></p>
     <script>
       tags.onkeydown = (event) => {
         if (event.key !== ',' && event.key !== 'Enter') return;
         event.preventDefault();
         out.textContent += '[' + tags.value + ']';
         tags.value = '';
       };
     </script>`,
    async ({ click, type, key }) => {
      await click(css('input', 0));
      await type('Zoë {{x}');
      await key('Home');
      await type('Dr ');
      await key('Tab');
      await type('one');
      await key('Enter');
      await type('two');
      await key('Tab');
      await type('red,blue');
      await key('Enter');
      await click(css('textarea'));
      await key('Control+a');
      await key('Delete');
    },
  );
  expect(steps).toEqual([
    String.raw`Fill textbox "Name" with "Dr Zoë \\{{x}"`,
    String.raw`Fill textbox "Notes" with "one\ntwo"`,
    'Fill textbox "Tags" with "red"',
    'Press , in textbox "Tags"',
    'Fill textbox "Tags" with "blue"',
    'Press Enter in textbox "Tags"',
    'Fill textbox "Notes" with ""',
  ]);
});

test('Enter stays a step when the app empties the field in answer to it', async () => {
  const steps = await record(
    `<input aria-label="Task"> <textarea aria-label="Chat"></textarea> <p id="out"></p>
     <script>
       onkeyup = ({ key, target }) => {
         if (key !== 'Enter') return;
         out.textContent += '[' + target.value.trim() + ']';
         target.value = '';
       };
     </script>`,
    async ({ click, type, key, input }) => {
      await click(css('input'));
      for (const task of ['tea', 'milk']) {
        await type(task);
        await key('Enter');
      }
      await click(css('textarea'));
      await type('hi');
      await key('Enter');
      // A quick typist presses Enter before the last letter is up.
      await type('by');
      for (const phase of ['down', 'up'])
        for (const name of ['e', 'Enter']) await input({ action: 'key', key: name, phase });
    },
  );
  const entered = (name: string) => (text: string) => [
    `Fill textbox "${name}" with "${text}"`,
    `Press Enter in textbox "${name}"`,
  ];
  expect(steps).toEqual([
    ...['tea', 'milk'].flatMap(entered('Task')),
    ...['hi', 'bye'].flatMap(entered('Chat')),
  ]);
});

test('a navigation that a click caused is no goto, and tabs are followed', async () => {
  const help = site.page('<button onclick="this.remove()">Got it</button> Help');
  const next = site.page(
    `<a href="${help}" target="_blank">Help</a> <a href="${help}?more" target="_blank">More</a> <button onclick="this.remove()">Finish</button>`,
  );
  const steps = await record(`<a href="${next}">Next</a>`, async ({ click, input, events }) => {
    const tabs = () => events.findLast((event) => event.type === 'page')!.tabs;
    await click('Next');
    await click('Help');
    await click('Got it');
    await input({ action: 'switch-tab', tab: tabs()[0].id });
    await click('Finish');
    await click('More');
    await click('Got it');
    await input({ action: 'close-tab', tab: tabs().at(-1)!.id });
    await input({ action: 'back' });
  });
  expect(steps).toEqual([
    'Click link "Next"',
    'Click link "Help"',
    `Switch tab ${new URL(help).pathname}`,
    'Click button "Got it"',
    `Switch tab ${new URL(next).pathname}`,
    'Click button "Finish"',
    'Click link "More"',
    `Switch tab ${new URL(help).pathname}?more`,
    'Click button "Got it"',
    'Close tab',
    'Go back',
  ]);
});

test('selecting text is no step, and scrolling is one only where it unlocks something', async () => {
  const steps = await record(
    `<p>Some words to read</p>
     <div id="terms" style="height: 80px; overflow: auto" onscroll="agree.disabled = this.scrollTop < 400"><div style="height: 500px">Terms</div></div>
     <button id="agree" disabled onclick="this.remove()">Agree</button>`,
    async ({ drag, click, input, pointAt, see }) => {
      await drag(css('p'), css('p'), { grip: { x: 2, y: 8 }, end: { x: 90, y: 8 } });
      await input({ action: 'wheel', ...(await pointAt('#terms')), deltaY: 900 });
      await see(css('button:enabled'));
      await click('Agree');
    },
  );
  expect(steps).toEqual(['Scroll #terms to the bottom', 'Click button "Agree"']);
});

test('a click that removes its own frame is still recorded in that frame', async () => {
  const inner = site
    .page(`<button onclick="parent.postMessage('', '*')">Accept</button>`)
    .replace('127.0.0.1', 'localhost');
  const steps = await record(
    `<p>Shop</p><iframe id="consent" src="${inner}"></iframe><script>onmessage = () => (consent.remove(), document.body.append('Thanks'))</script>`,
    async ({ click, see }) => {
      await click({ text: 'Accept', frame: '#consent' });
      await see({ text: 'Thanks', exact: false });
    },
  );
  expect(steps).toEqual(['Click button "Accept" in frame #consent']);
});

test('events that a page makes up are not recorded', async () => {
  const steps = await record(
    `<button onclick="box.click(); box.dispatchEvent(new PointerEvent('pointerdown', { bubbles: true }))">Go</button><input id="box" type="checkbox">`,
    ({ click }) => click('Go'),
  );
  expect(steps).toEqual(['Click button "Go"']);
});

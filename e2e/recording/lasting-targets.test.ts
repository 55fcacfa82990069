// A recording must hold in the next run, which has other values, more rows and the caret elsewhere.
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

async function record(markup: string, use: (person: Person) => Promise<unknown>) {
  await using person = await sitDown(browsers, { startUrl: site.page(markup) });
  await use(person);
  const recording = await person.test();
  const words = recording.steps.slice(1).map(describeStep);
  return { recording, words, fingerprints: person.fingerprints()[''] };
}

/** Replays a recording on other markup, and then checks what the page's `output` says. */
async function expectReplay(recording, markup: string, output: string) {
  const steps = [
    { type: 'goto', url: site.page(markup) },
    ...recording.steps.slice(1),
    { type: 'assertText', target: css('output'), value: output, exact: true },
  ];
  const { status, error } = await runTest(browsers, { ...recording, steps });
  expect([status, error]).toEqual(['passed', undefined]);
}

const stories = (...titles: string[]) => `
  <input aria-label="Title" id="field"> <button onclick="add(field.value)">Add</button>
  <table id="list"></table> <output id="out"></output>
  <script>
    function add(title) {
      list.insertRow().innerHTML = '<td>Draft</td><td><a href="#' + title + '">' + title + '</a></td><td><button title="Publish">↑</button> <i title="Pin">*</i></td>';
      list.querySelector('tr:last-child button').onclick = () => (out.value = 'Published ' + title);
    }
    ${JSON.stringify(titles)}.forEach(add);
  </script>`;
const fillTitle = { type: 'fill', target: { label: 'Title' }, value: 'Story {{random.word}}' };

test("a person's steps name the value that the session made up, and miss its old row", async () => {
  let word = '';
  const { recording, words, fingerprints } = await record(stories(), async (person) => {
    await person.input({ step: fillTitle });
    await person.click('Add');
    await person.click(css('a'));
    await person.click(css('td button'));
    const { steps, element } = await person.ask('pick', await person.see(css('output')));
    word = element.text.split(' ').at(-1);
    await person.input({ step: steps.find(({ type }) => type === 'assertText') });
    await person.click(css('input'), { times: 3 });
    await person.type(word);
  });
  expect(words.slice(1)).toEqual([
    'Click button "Add"',
    'Click link "Story {{random.word}}"',
    'Click button "↑" in row with "Story {{random.word}}"',
    expect.stringContaining('"Published Story {{random.word}}"'),
    'Fill textbox "Title" with "{{random.word}}"',
  ]);
  expect(fingerprints.find(({ target }: any) => target.role === 'link')).toMatchObject({
    values: { 'random.word': word },
  });
  await expectReplay(recording, stories(`Story ${word}`), 'Published Story {{random.word}}');
});

test("an agent's steps name it too, by ref or in its own words", async () => {
  const { recording } = await record(stories(), async ({ ask, input }) => {
    await input({ step: fillTitle });
    await input({ action: 'click', match: 'Add' });
    const { snapshot } = await ask('snapshot');
    const [, ref, word] = /(e\d+) link "Story (\w+)"/.exec(snapshot)!;
    await ask('act', { steps: [{ type: 'click', target: { ref } }] });
    await input({ step: { type: 'assertURL', value: `#Story%20${word}` } });
    await input({ step: { type: 'assertVisible', target: css(`a[href$="${word}"]`) } });
  });
  expect(recording.steps.slice(3)).toMatchObject([
    { target: { role: 'link', name: 'Story {{random.word}}' } },
    { value: '#Story%20{{random.word}}' },
    { target: { css: 'a[href$="{{random.word}}"]' } },
  ]);
});

test('a control is scoped to its row while that is the only one', async () => {
  const { recording, words } = await record(stories(), async ({ click, type }) => {
    await click(css('input'));
    await type('First');
    await click('Add');
    await click(css('i'));
    await click(css('td button'));
  });
  expect(words.slice(2)).toEqual([
    'Click text "*" in row with "First"',
    'Click button "↑" in row with "First"',
  ]);
  const others = Array.from({ length: 31 }, (_, index) => `Other ${index}`);
  await expectReplay(recording, stories(...others), 'Published First');
});

const board = (firstId: number, done: number) => `
  <input aria-label="Title" id="field"> <button onclick="add()">Add</button>
  <a href="#done">Done (${done})</a> <button>Page 2</button>
  <table id="list"></table> <output id="out"></output>
  <script>
    function add() {
      const id = 'TASK-${firstId}';
      list.insertRow().innerHTML = '<td>' + id + '</td><td><button>Open ' + id + ': ' + field.value + '</button></td><td><button data-testid="drop-${firstId}">Drop ' + id + '</button></td>';
      list.onclick = ({ target }) => (out.value += target.closest('td').cellIndex);
    }
  </script>`;

test("a count, and the id that the app gave the session's record, are left out", async () => {
  const { recording, words } = await record(board(7, 3), async ({ click, input }) => {
    await input({ step: fillTitle });
    for (const target of [
      'Add',
      css('a'),
      'Page 2',
      css('td', 0),
      css('td button', 0),
      css('td button', 1),
    ])
      await click(target);
  });
  expect(words.slice(2)).toEqual([
    'Click link "Done"',
    'Click button "Page 2"',
    'Click cell (nth 0) in row with "Story {{random.word}}"',
    'Click button "Story {{random.word}}"',
    'Click button "Drop" in row with "Story {{random.word}}"',
  ]);
  await expectReplay(recording, board(8, 4), '012');
});

test('a check keeps a count, and one for absence covers every row', async () => {
  const markup = '<a href="#done">Done (3)</a> <ul><li>Tea <button>Undo</button></li></ul>';
  const { words } = await record(markup, async ({ input, ask, see }) => {
    const { steps, element } = await ask('pick', await see(css('a')));
    await input({ step: steps.find(({ type }) => type === 'assertVisible') });
    await input({ action: 'click', match: element.selector });
    await input({ action: 'assert', assert: 'assertVisible', match: 'Done (3)' });
    const absence = { action: 'assert', assert: 'assertHidden', match: 'Undo', timeoutMs: 1 };
    expect((await ask('action', absence)).error).toContain('button "Undo" to be hidden');
  });
  expect(words).toEqual([
    'Expect visible link "Done (3)"',
    'Click link "Done"',
    'Expect visible link "Done (3)"',
  ]);
});

test('a column with no name of its own is known by its heading', async () => {
  const column = (name: string) =>
    `<div><h3>${name}</h3><div style="height: 30px; width: 99px" onclick="out.value = '${name}'"></div></div>`;
  const markup = (...names: string[]) => `${names.map(column).join('')}<output id="out"></output>`;
  const { recording } = await record(markup('To do', 'Done'), ({ click }) =>
    click(css('h3 + div', 1)),
  );
  await expectReplay(recording, markup('To do', 'Doing', 'Done'), 'Done');
});

test('a panel that lists the record is no row, and a row in two lists is scoped to one', async () => {
  const panel = (side: string) =>
    `<div class="panel ${side}"><ul><li>notes <span class="size">3 KB</span></li><li class="made"></li></ul></div>`;
  const { words } = await record(
    `<input aria-label="Title" oninput="document.querySelector('.made').textContent = value">${panel('left')}${panel('right')}`,
    async ({ click, input }) => {
      await input({ step: fillTitle });
      await click(css('.left .size'));
    },
  );
  expect(words[1]).toBe('Click .size in listitem with "notes" in .left');
});

const icons = '<style>i { display: inline-block; width: 20px; height: 20px }</style>';

test('a title is scoped to a card that is the only one, and a menu is no list of rows', async () => {
  const { words } = await record(
    `${icons}<nav><ul><li>Account <ul><li><button>Sign out</button></li></ul></li></ul></nav>
     <div><div class="task-card"><b>Tea</b> <i title="Remove"></i></div></div>
     <ul><li>Milk <button>Edit Milk</button></li></ul>`,
    async ({ click }) => {
      for (const target of [css('i'), 'Sign out', 'Edit Milk']) await click(target);
    },
  );
  expect(words).toEqual([
    'Click element titled "Remove" in .task-card with "Tea"',
    'Click button "Sign out"',
    'Click button "Edit Milk"',
  ]);
});

test('a title that only the hovered row has is passed over', async () => {
  const row = (name: string) =>
    `<div class="line" onmouseover="this.lastChild.title = 'Open'">${name} <i class="go" onclick="out.value = '${name}'"></i></div>`;
  const markup = `${icons}${row('Ada')}${row('Ben')}<output id="out"></output>`;
  const { recording, words } = await record(markup, ({ click }) => click(css('i', 1)));
  expect(words).toEqual(['Click .go in .line with "Ben"']);
  await expectReplay(recording, markup, 'Ben');
});

test('a title that holds a file name or a time is passed over, also as a name', async () => {
  const markup = (file: string, time: string) => `${icons}
    <i class="preview" title="Preview of ${file}" onclick="out.value += 'a'"></i>
    <button class="download" title="Download ${file}" onclick="out.value += 'b'"><i></i></button>
    <i id="sync" title="Saved at ${time}" onclick="out.value += 'c'"></i>
    <button title="Settings" onclick="out.value += 'd'"><i></i></button> <output id="out"></output>`;
  const { recording, words } = await record(markup('notes.txt', '14:02'), async ({ click }) => {
    for (const target of ['.preview', '.download', '#sync', css('button', 1)]) await click(target);
  });
  expect(words).toEqual([
    'Click .preview',
    'Click .download',
    'Click #sync',
    'Click button "Settings"',
  ]);
  await expectReplay(recording, markup('photo.jpeg', '9:15'), 'abcd');
});

test.for([
  ['by its name', 'ed-activeLine', ''],
  ['by its coming and going', 'you-are-here', 'onmouseover="mark(this)"'],
])('a class that says where the caret is, is known %s', async ([, name, handler]) => {
  const line = (id: string) =>
    `<div class="line" style="height: 20px; width: 99px" onclick="out.value = '${id}'" ${handler}></div>`;
  const markup = (caretAt: number) => `${line('one')}${line('two')}<output id="out"></output>
    <script>
      const lines = document.querySelectorAll('.line');
      const mark = (own) => lines.forEach((line) => line.classList.toggle('${name}', line === own));
      mark(lines[${caretAt}]);
    </script>`;
  const start = markup(handler ? 0 : 1);
  const { recording, words } = await record(start, ({ click }) => click(css('.line', 1)));
  expect(words).toEqual(['Click .line (nth 1)']);
  await expectReplay(recording, markup(0), 'two');
});

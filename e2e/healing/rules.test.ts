// Each case passes once on its first page, which takes the fingerprints, and then runs on its second.
import { Browsers } from '@matinee/drivers';
import { serveSite } from '@matinee/testing/site';
import { afterAll, describe, expect, test } from 'vitest';
import { runTest } from '../recording/person.ts';

const browsers = new Browsers();
afterAll(() => browsers.close());

/** Notes what was used, by the nearest `data-does`. It sends nothing, so these steps have no effect to go by. */
const witness = `<script>
  top.used ??= new Set();
  for (const type of ['click', 'input'])
    addEventListener(type, ({ target }) => {
      const { does } = target.closest('[data-does]')?.dataset ?? {};
      if (does && (type === 'input') === target.matches('input, select')) top.used.add(does);
    });
</script>`;
const report = { type: 'evaluate', script: `fetch('/did/' + [...used]).then(() => true)` };

async function redesign(before: string, after: string, steps, { vars = [{}, {}], ...job } = {}) {
  let html = before;
  using site = await serveSite({
    '/': (_request, response) => response.end(`<!doctype html>${witness}${html}`),
    '/never': () => {},
  });
  const testWith = (own, timeoutMs) => ({
    name: 'A test',
    baseUrl: site.url,
    vars: own,
    steps: [{ type: 'goto', url: '/' }, ...[steps].flat().map((step) => ({ timeoutMs, ...step }))],
    after: [report],
  });
  const first = await runTest(browsers, testWith(vars[0], 20_000), {
    ...job,
    fingerprints: { '': [] },
  });
  expect(first.error).toBeUndefined();
  const { fingerprints = {} } = first.resultData.extras;
  html = after;
  site.requests.length = 0;
  const result = await runTest(browsers, testWith(vars[1], 600), { ...job, fingerprints });
  const did = site.requests.flatMap(({ url }) => /^\/did\/(.+)/.exec(url)?.[1].split(',') ?? []);
  const step = result.resultData.extras.steps[1];
  return { status: result.status, did, step, fingerprints, result };
}

const click = (target, more = {}) => ({ type: 'click', target, ...more });
const button = (id: string, label: string) =>
  `<button id="${id}" data-does="${label.replaceAll(' ', '-')}">${label}</button>`;
const editor = (...buttons: string[]) =>
  `<h1>Your note</h1><p>Written today</p><div>${buttons.join(' ')}</div>`;
const saving = editor(button('save', 'Save'), button('cancel', 'Cancel'));
const renamed = editor(button('b1', 'Save'), button('b2', 'Cancel'));
const people = (names: string[], control: (name: string) => string) =>
  `<h1>People</h1><table>${names.map((name) => `<tr data-does="${name}"><td>${name}<td>Editor<td>${control(name)}`).join('')}</table>`;

const addresses = (...names: string[]) =>
  names
    .map(
      (name) =>
        `<div id="${name}" data-does="${name}"><h2>For ${name.replace('-form', '')}</h2><button>Save</button></div>`,
    )
    .join('');

describe.concurrent('it heals', () => {
  test('a scope that was only renamed', async () => {
    const { did, step } = await redesign(
      addresses('billing', 'shipping'),
      addresses('shipping-form', 'billing-form'),
      click({ text: 'Save', scope: '#billing' }),
    );
    expect([did, step.status]).toEqual([['billing-form'], 'passed']);
  });

  test('a renamed id, and shows before and after', async () => {
    const { status, did, step, result } = await redesign(saving, renamed, click('#save'));
    expect([status, did, step.healedWith]).toEqual(['passed', ['Save'], 'button "Save"']);
    expect(step.heals).toMatchObject([
      {
        field: 'target',
        before: { description: 'button "Save"', target: '#save' },
        after: { description: 'button "Save"', target: { role: 'button', name: 'Save' } },
      },
    ]);
    expect(result.resultData.extras.fingerprints).toBeUndefined();
  });

  test('a reworded label', async () => {
    const after = editor(button('b2', 'Cancel'), button('b1', 'Save changes'));
    const { did } = await redesign(saving, after, click({ role: 'button', name: 'Save' }));
    expect(did).toEqual(['Save-changes']);
  });

  test('in the same row, wherever that has gone', async () => {
    const { did, step } = await redesign(
      people(['Alice', 'Bob', 'Cy'], (name) => `<button id="delete-${name}">Delete</button>`),
      people(['Cy', 'Alice', 'Bob'], () => '<button>Delete</button>'),
      click('#delete-Bob'),
    );
    expect([did, step.healedWith]).toEqual([['Bob'], 'button "Delete" in row with "Bob"']);
  });

  test('fields, and still reads them back', async () => {
    const form = (id: string, more = '') =>
      `<label>Email <input id="${id}" data-does="email" ${more}></label><label>City <input data-does="city"></label>`;
    const fill = { type: 'fill', target: '#email', value: 'ada@example.com' };
    expect(await redesign(form('email'), form('f1'), fill)).toMatchObject({
      status: 'passed',
      did: ['email'],
    });
    const { status, step } = await redesign(form('email'), form('f1', 'maxlength=3'), fill);
    expect([status, step.actual]).toEqual(['failed', 'ada']);
  });

  test('a checkbox, and still sees that it stays unchecked', async () => {
    const box = (id: string, more = '') =>
      `<label><input type="checkbox" id="${id}" ${more}> I agree</label>`;
    const check = { type: 'check', target: '#agree' };
    const { status, step } = await redesign(
      box('agree'),
      box('c1', 'onclick="return false"'),
      check,
    );
    expect([status, step.healedWith]).toEqual(['failed', 'checkbox "I agree"']);
  });

  test('within its scope and its frame', async () => {
    const page = (name: string) =>
      `<iframe title="List" width="600" srcdoc='${witness.replaceAll("'", '&#39;')}${people(['Alice', 'Bob'], () => `<button class="${name}">Edit</button>`)}'></iframe>`;
    const containers = { scope: { role: 'row', hasText: '{{user}}' }, frame: { title: 'List' } };
    const { did, step } = await redesign(
      page('edit'),
      page('x1'),
      click({ css: '.edit', ...containers }),
      {
        vars: [{ user: 'Alice' }, { user: 'Bob' }],
      },
    );
    expect(did).toEqual(['Bob']);
    expect(step.heals[0].after.target).toEqual({ role: 'button', name: 'Edit', ...containers });
  });

  test.for([
    [
      'label',
      (name) => `<button>Edit ${name}</button>`,
      (name) => `<a href="#">Edit ${name}</a>`,
      { role: 'button', name: 'Edit {{user}}' },
    ],
    [
      'id',
      (name) => `<button id="edit-${name}">Edit</button>`,
      () => '<button>Edit</button>',
      '#edit-{{user}}',
    ],
  ] as const)('to the row that a variable in its %s asks for', async ([, was, is, target]) => {
    const vars = [{ user: 'Alice' }, { user: 'Bob' }];
    const before = people(['Alice', 'Bob'], was);
    const { did, step } = await redesign(before, people(['Alice', 'Bob'], is), click(target), {
      vars,
    });
    expect(did).toEqual(['Bob']);
    expect(step.healedWith).toContain('{{user}}');
    const without = await redesign(before, people(['Alice', 'Bob Smith'], is), click(target), {
      vars,
    });
    expect([without.status, without.did]).toEqual(['failed', []]);
  });
});

describe.concurrent('it refuses', () => {
  const cards = (names: string[], withButton: (name: string) => string) =>
    `<h1>Shop</h1><div>${names.map((name) => `<div class="card" data-does="${name}"><h2>${name}</h2><p>$5</p>${withButton(name)}</div>`).join('')}</div>`;
  const buy = (name) => `<button id="buy-${name}">Buy</button>`;
  const remove = (name) => `<button id="delete-${name}">Delete</button>`;
  const icons = (...names) =>
    names
      .map(
        (name) =>
          `<button class="icon icon-${name}" data-does="${name}" style="width: 30px; height: 30px"></button>`,
      )
      .join('');

  test.for([
    [
      'another label in its place',
      saving,
      editor(button('save', 'Delete'), button('cancel', 'Cancel')),
      { role: 'button', name: 'Save' },
      /says something else|nothing is/,
    ],
    [
      'a label that does more',
      saving,
      editor(button('b1', 'Save as draft'), button('cancel', 'Cancel')),
      '#save',
      /says something else|nothing is/,
    ],
    [
      'what was another element',
      editor(button('save', 'Save'), button('copy', 'Save changes')),
      editor(button('b2', 'Save changes')),
      '#save',
      /was another element/,
    ],
    [
      'another row',
      people(['Alice', 'Bob'], remove),
      people(['Bob'], remove),
      '#delete-Alice',
      /another row/,
    ],
    [
      'a row that is new',
      people(['Alice'], remove),
      people(['Zoe'], remove),
      '#delete-Alice',
      /another row/,
    ],
    [
      'another card',
      cards(['Tea', 'Jam'], buy),
      cards(['Tea', 'Jam'], (name) => (name === 'Tea' ? '' : buy(name))),
      '#buy-Tea',
      /another row/,
    ],
    [
      'the next icon',
      icons('edit', 'trash'),
      icons('trash'),
      '.icon-edit',
      /was another element|in common/,
    ],
    [
      'an icon that has taken its place',
      '<button id="edit" class="btn btn-sm"><i class="fa fa-pen">&nbsp;</i></button>',
      '<button class="btn btn-sm"><i class="fa fa-trash">&nbsp;</i></button>',
      '#edit',
      /another icon/,
    ],
    [
      'the same answer to another question',
      `<dialog open><header><h2>Keep this note?</h2></header>${button('keep', 'OK')}</dialog>`,
      `<dialog open><header><h2>Close your account?</h2></header>${button('b1', 'OK')}</dialog>`,
      '#keep',
      /is under "Close your account/,
    ],
    [
      'two that are as good',
      saving,
      editor(button('b1', 'Save'), button('b2', 'Save')),
      '#save',
      /about equally/,
    ],
    [
      'while a request is under way',
      saving,
      `${renamed}<script>fetch('/never')</script>`,
      '#save',
      /never is still under way/,
    ],
    [
      'while the page says that it is busy',
      saving,
      `${renamed}<p aria-busy="true">Loading</p>`,
      '#save',
      /busy/,
    ],
    [
      'a scope that is gone',
      addresses('billing', 'shipping'),
      addresses('shipping'),
      { text: 'Save', scope: '#billing' },
      /scope is gone/,
    ],
    [
      'a scope that names a record',
      people(['Alice', 'Bob'], remove),
      people(['Bob'], remove),
      { text: 'Delete', scope: { role: 'row', hasText: 'Alice' } },
      /scope is gone/,
    ],
  ] as const)('%s', async ([, before, after, target, reason]) => {
    const { status, did, step } = await redesign(before, after, click(target));
    expect([status, did, step.healedWith]).toEqual(['failed', [], undefined]);
    expect(step.healRefusal.reason).toMatch(reason);
    expect(step.healRefusal.nearest.length).toBeGreaterThan(0);
  });

  test.for([
    ['an assertion', renamed, { type: 'assertVisible', target: '#save' }],
    ['a scroll', renamed, { type: 'scroll', target: '#save' }],
    ['a step that may fail', renamed, click('#save', { allowFail: true })],
    ['a step that says so', renamed, click('#save', { heal: false })],
    [
      'a target that is only hidden',
      `${renamed}<button id="save" hidden>Save</button>`,
      click('#save'),
    ],
  ] as const)('%s, and looks for nothing', async ([, after, given]) => {
    const { did, step } = await redesign(saving, after, given);
    expect([step.status, did, step.healedWith, step.healRefusal]).toEqual([
      'failed',
      [],
      undefined,
      undefined,
    ]);
  });

  test('in a run with healing off, and lists what is nearest', async () => {
    const { did, step } = await redesign(saving, renamed, click('#save'), {
      healing: { heal: false },
    });
    expect(did).toEqual([]);
    expect(step.healRefusal.nearest[0].target).toEqual({ role: 'button', name: 'Save' });
  });
});

test('a target that is slow is waited for, though something like it shows', async () => {
  const late = `<script>setTimeout(() => document.body.insertAdjacentHTML('beforeend', '${button('save', 'Late')}'), 1000)</script>`;
  const { did, step } = await redesign(
    saving,
    renamed + late,
    click('#save', { timeoutMs: 20_000 }),
  );
  expect([did, step.healedWith]).toEqual([['Late'], undefined]);
});

test('a target that finds another control says so', async () => {
  const { step } = await redesign(saving, editor(button('save', 'Delete')), click('#save'));
  expect(step.notes).toEqual([
    'The target matches, but it was button "Save" and is now button "Delete"',
  ]);
});

test('a fingerprint holds no secret, no typed value and no token', async () => {
  const page = `<p>Your key is hunter2-hunter2</p>
    <label>Key <input id="key"></label><textarea id="note">typed earlier</textarea>
    <a id="next" href="#" title="hunter2-hunter2">Next</a> <a href="/out?token=abc123&page=2">Next page</a>`;
  const steps = [
    { type: 'fill', target: '#key', value: '{{secret.KEY}}' },
    { type: 'fill', target: '#note', value: 'typed now' },
    click('#next'),
    click({ title: '{{secret.KEY}}' }),
  ];
  const { fingerprints } = await redesign(page, page, steps, {
    secrets: { KEY: { value: 'hunter2-hunter2' } },
  });
  expect(fingerprints['']).toHaveLength(3);
  expect(JSON.stringify(fingerprints)).toContain('/out?page=2');
  expect(JSON.stringify(fingerprints)).not.toMatch(/hunter2|typed|abc123/);
});

// Each page is used with raw input. Its recording must read as expected, and replay with the same effects.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Browsers } from '@matinee/drivers';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { casesFolder, serveCases } from '../hard-pages/server.ts';
import { type Person, runTest, sitDown } from './person.ts';

const css = (selector: string) => ({ css: selector });
const button = (name: string) => ({ role: 'button', name });
const textbox = (name: string) => ({ role: 'textbox', name });
const click = (target: object, more = {}) => ({ type: 'click', target, ...more });
const fill = (target: object, value: string) => ({ type: 'fill', target, value });
const cardFrame = { title: 'Card details' };
const receipt = join(casesFolder, 'hidden-file-input/receipt.txt');

interface Case {
  use: (person: Person) => Promise<unknown>;
  steps: object[];
  /** What the page shows in the end. */
  status?: string;
  viewport?: string;
}

const cases: Record<string, Case> = {
  'answered-dialogs': {
    async use({ click: press, answer }) {
      await press('Rename');
      await answer('dialog', { text: 'Taxes' });
      await press('Delete');
      await answer('dialog', { accept: false });
      await press('Delete');
      await answer('dialog', {});
      await press('Finish');
      await answer('dialog', {});
    },
    steps: [
      click(button('Rename'), { dialog: { accept: true, text: 'Taxes' } }),
      click(button('Delete'), { dialog: { accept: false } }),
      click(button('Delete'), { dialog: { accept: true } }),
      click(button('Finish')),
    ],
    status: 'Finished',
  },
  'canvas-position': {
    async use({ click: press }) {
      await press(css('canvas'), { offset: { x: 60, y: 20 } });
      await press(css('canvas'), { offset: { x: 340, y: 140 }, modifiers: ['Shift'] });
      await press(css('canvas'), { offset: { x: 20, y: 180 }, button: 'right' });
      await press(css('canvas'), { offset: { x: 140, y: 60 }, times: 2 });
    },
    steps: [
      click({ title: 'Seat map' }, { position: { x: 60, y: 20 } }),
      click({ title: 'Seat map' }, { position: { x: 340, y: 140 }, modifiers: ['Shift'] }),
      click({ title: 'Seat map' }, { position: { x: 20, y: 180 }, button: 'right' }),
      click({ title: 'Seat map' }, { position: { x: 140, y: 60 }, count: 2 }),
    ],
    status: 'Booked',
  },
  'checkbox-refuses': {
    async use({ click: press }) {
      await press(css('#dark'));
      await press(css('#beta'));
    },
    steps: [
      { type: 'check', target: { role: 'checkbox', name: 'Dark theme' } },
      click({ role: 'checkbox', name: 'Beta features' }),
    ],
    status: 'Ask an administrator',
  },
  'checkbox-under-label': {
    async use({ click: press, key }) {
      await press('Accept the terms');
      await key('Tab');
      await key(' ');
      await press('Continue');
    },
    steps: [
      { type: 'check', target: { role: 'checkbox', name: 'Accept the terms' } },
      { type: 'uncheck', target: { role: 'checkbox', name: 'Send me news' } },
      click(button('Continue')),
    ],
    status: 'Continued',
  },
  'date-slider-colour': {
    async use({ click: press, answer, type, key }) {
      await press(css('[name=day]'), { offset: { x: 110, y: 10 } });
      await answer('picker', { value: '2031-04-09' });
      await press(css('[name=start]'), { offset: { x: 8, y: 10 } });
      await type('0505P');
      await press(css('[name=seats]'));
      for (let seat = 25; seat < 35; seat++) await key('ArrowRight');
      await press(css('[name=colour]'));
      await answer('picker', { value: '#ff8a00' });
      await press('Create');
    },
    steps: [
      fill(textbox('Day'), '2031-04-09'),
      fill(textbox('Start'), '17:05'),
      fill({ role: 'slider', name: 'Seats' }, '35'),
      fill(textbox('Colour'), '#ff8a00'),
      click(button('Create')),
    ],
    status: 'Created',
  },
  'dependent-selects': {
    async use({ click: press, answer, key, ask }) {
      await press(css('#country'));
      await key('ArrowDown');
      await key('ArrowDown');
      await key('Enter');
      await expect
        .poll(async () => (await ask('count', { target: css('[value=opo]') })).hidden)
        .toBe(1);
      await press(css('#city'));
      await answer('select', { value: 'opo' });
      await press(css('[value=wed]'));
      await press(css('[value=fri]'), { modifiers: ['Control'] });
      await press('Book');
    },
    steps: [
      { type: 'select', target: { role: 'combobox', name: 'Country' }, value: 'Portugal' },
      { type: 'select', target: { role: 'combobox', name: 'City' }, value: 'Porto' },
      { type: 'select', target: { role: 'listbox', name: 'Days' }, value: ['Wednesday', 'Friday'] },
      click(button('Book')),
    ],
    status: 'Booked',
  },
  'disabled-by-fieldset': {
    async use({ click: press }) {
      await press('Lock plan');
      await press('Upgrade');
    },
    steps: [click(button('Lock plan'))],
  },
  'download-in-new-tab': {
    async use({ click: press }) {
      await press('Export');
      await press('Archive');
    },
    steps: [click({ role: 'link', name: 'Export' }), click(button('Archive'))],
    status: 'Archived',
  },
  'drag-two-ways': {
    async use({ drag }) {
      await drag('Wash', 'Fold');
      await drag('Plan', 'Ship');
    },
    steps: [
      { type: 'drag', target: { text: 'Wash' }, to: { text: 'Fold' } },
      { type: 'drag', target: { text: 'Plan' }, to: { text: 'Ship' } },
    ],
    status: 'Build,Ship,Plan',
  },
  'editor-with-own-model': {
    async use({ click: press, key, type, input }) {
      await press(css('#editor'));
      await key('Control+a');
      await type('Ship onn');
      await key('Backspace');
      await input({ action: 'paste', text: ' Friday' });
      await press('Publish');
    },
    steps: [fill(textbox('Note'), 'Ship on Friday'), click(button('Publish'))],
    status: 'Published',
  },
  'field-rejects-text': {
    async use({ click: press, type }) {
      await press(css('input'));
      await type('3x');
      await press('Update');
    },
    steps: [fill(textbox('Quantity'), '3'), click(button('Update'))],
    status: 'Updated',
  },
  'focus-stolen': {
    async use({ click: press, type }) {
      await press(css('#street'));
      await press(css('#street'));
      await type('4 Mill Lane');
      await press('Save');
    },
    steps: [fill(textbox('Street'), '4 Mill Lane'), click(button('Save'))],
    status: 'Saved',
  },
  'hidden-file-input': {
    async use({ click: press, answer, see }) {
      await press('Attach');
      await answer('chooser', { files: [receipt] });
      await see('Attached receipt.txt');
      await press('Attach');
      await answer('chooser', { files: [{ name: 'note.txt', text: 'paid in cash' }] });
    },
    steps: [
      { type: 'upload', target: button('Attach'), files: [receipt] },
      {
        type: 'upload',
        target: button('Attach'),
        files: [{ name: 'note.txt', text: 'paid in cash' }],
      },
    ],
    status: 'Attached note.txt',
  },
  'hidden-twins': {
    viewport: '420x720',
    async use({ click: press, type }) {
      await press(css('input'));
      await type('tea');
      await press('Go');
      await press(css('[value=teapot]'));
    },
    steps: [
      fill(textbox('Find a product'), 'tea'),
      click(button('Go')),
      click({ ...button('Add'), nth: 1 }),
    ],
    status: 'Added',
  },
  'hover-menu': {
    async use({ click: press, pointAt }) {
      await pointAt('Account');
      await pointAt('Profile');
      await pointAt('Devices');
      await pointAt('Leave here');
      await press('Leave everywhere');
    },
    steps: [
      { type: 'hover', target: { text: 'Account' } },
      { type: 'hover', target: { text: 'Devices' } },
      click(button('Leave everywhere')),
    ],
    status: 'Done',
  },
  'late-cross-origin-frame': {
    async use({ click: press, type }) {
      await press({ css: 'input', frame: cardFrame });
      await type('A. Okafor');
      await press({ css: 'button', frame: cardFrame });
    },
    steps: [
      fill({ ...textbox('Card holder'), frame: cardFrame }, 'A. Okafor'),
      click({ ...button('Pay'), frame: cardFrame }),
    ],
    status: 'Paid',
  },
  'late-hydration': {
    async use({ click: press, type, input }) {
      await input({
        step: { type: 'assertScript', script: "!!$('button').onclick" },
        record: false,
      });
      await press(css('input'));
      await type('ada@example.com');
      await press('Subscribe');
    },
    steps: [fill(textbox('Email'), 'ada@example.com'), click(button('Subscribe'))],
    status: 'Subscribed',
  },
  'list-opens-on-mousedown': {
    async use({ click: press }) {
      await press(css('#size'));
      await press('Large');
    },
    steps: [click({ role: 'combobox', name: 'Size' }), click({ role: 'option', name: 'Large' })],
    status: 'Size chosen',
  },
  'masked-phone': {
    async use({ click: press, type }) {
      await press(css('input'));
      await type('2025550143');
      await press('Save');
    },
    steps: [fill(textbox('Phone'), '202-555-0143'), click(button('Save'))],
    status: 'Saved',
  },
  'nested-shadow-dom': {
    async use({ click: press, type, key, input }) {
      await press(css('input'));
      for (const text of ['t', 'とう', 'とうきょう']) await input({ action: 'compose', text });
      await input({ action: 'text', text: '東京' });
      await type(' tower');
      await key('Enter');
      await press(button('Keep search'));
    },
    steps: [
      fill(textbox('Keyword'), '東京 tower'),
      { type: 'press', target: textbox('Keyword'), key: 'Enter' },
      click(button('Keep search')),
    ],
    status: 'Search kept',
  },
  'overridden-built-ins': {
    async use({ click: press, type, key }) {
      await press(css('#title'));
      await type('North');
      await key('Tab');
      await key('ArrowDown');
      await press(css('#lent'));
      await press('Add book');
    },
    steps: [
      fill(textbox('Title'), 'North'),
      { type: 'select', target: { role: 'combobox', name: 'Shelf' }, value: 'Poetry' },
      { type: 'check', target: { role: 'checkbox', name: 'Lent out' } },
      click(button('Add book')),
    ],
    status: 'Added',
  },
  'popup-hands-back': {
    async use({ click: press }) {
      await press('Connect');
      await press('Allow');
      await press('Sync now');
    },
    steps: [
      click(button('Connect')),
      { type: 'switchTab', url: '/popup-hands-back/consent.html' },
      click(button('Allow')),
      click(button('Sync now')),
    ],
    status: 'Synced',
  },
  'returning-overlay': {
    async use({ click: press }) {
      for (const name of ['Next', 'Not now', 'Next', 'Not now', 'Next']) await press(name);
    },
    steps: ['Next', 'Not now', 'Next', 'Not now', 'Next'].map((name) => click(button(name))),
    status: 'Setup complete',
  },
  'shifting-ids': {
    async use({ click: press, type, input }) {
      await press(css('input'));
      await type('Ada');
      await press('Invite');
      await input({ action: 'reload' });
      await press(css('input'));
      await type('Grace');
      await press('Invite');
    },
    steps: [
      fill(textbox('Member'), 'Ada'),
      click(button('Invite')),
      { type: 'reload' },
      fill(textbox('Member'), 'Grace'),
      click(button('Invite')),
    ],
    status: 'Invite:Grace',
  },
  'strict-csp': {
    async use({ click: press, type }) {
      await press(css('input'));
      await type('250');
      await press('Transfer');
    },
    steps: [fill(textbox('Amount'), '250'), click(button('Transfer'))],
    status: 'Transferred',
  },
  'two-visible-matches': {
    use: ({ click: press }) => press(css('[value=ben]')),
    steps: [click({ ...button('Remove'), scope: { role: 'listitem', hasText: 'Ben' } })],
  },
  'virtual-list': {
    async use({ click: press, pointAt, input }) {
      const at = await pointAt(css('#list'));
      for (let turn = 0; turn < 4; turn++) await input({ action: 'wheel', ...at, deltaY: 1300 });
      await press('Order 180');
    },
    steps: [
      { type: 'scroll', target: { testId: 'orders' }, until: button('Order 180') },
      click(button('Order 180')),
    ],
    status: 'Opened',
  },
  'websocket-echo': {
    async use({ click: press, type, see }) {
      await see(css('button:enabled'));
      await press(css('input'));
      await type('lunch at noon');
      await press('Send');
    },
    steps: [fill(textbox('Message'), 'lunch at noon'), click(button('Send'))],
    status: 'Delivered',
  },
};

const browsers = new Browsers();
let server;
beforeAll(async () => void (server = await serveCases()));
afterAll(() => Promise.all([browsers.close(), server.close()]));

test.for(Object.entries(cases))('%s', async ([name, { use, steps, status, viewport }]) => {
  const { effects } = JSON.parse(readFileSync(join(casesFolder, name, 'expect.json'), 'utf8'));
  await using person = await sitDown(browsers, { startUrl: `${server.url}/${name}/`, viewport });
  await use(person);
  expect(await person.steps()).toEqual([{ type: 'goto', url: `/${name}/` }, ...steps]);
  if (status)
    await person.input({ step: { type: 'assertText', target: css('#status'), value: status } });
  expect(server.effects(name)).toEqual(effects);

  server.reset();
  const result = await runTest(browsers, { ...(await person.test()), viewport });
  expect([result.status, result.error]).toEqual(['passed', undefined]);
  expect(server.effects(name)).toEqual(effects);
});

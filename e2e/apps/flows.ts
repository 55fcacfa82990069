// What a person does in each app. The recorder turns these into tests, two of which are in examples/.
import type { Person } from '../recording/person.ts';

const css = (selector: string, more = {}) => ({ css: selector, ...more });

/** Adds the assertion that the studio offers for an element. */
async function expectText({ ask, see, input }: Person, target) {
  const { steps } = await ask('pick', await see(target));
  await input({ step: steps.find(({ type }) => type === 'assertText') });
}

export const flows: Record<
  string,
  { name: string; path: string; use: (person: Person) => Promise<void> }
> = {
  'node-red': {
    name: 'Wire a flow and see its message',
    path: '/',
    async use(person) {
      const { drag, click, type, key, see } = person;
      const chart = css('#red-ui-workspace-chart');
      const node = (hasText: string) => css('.red-ui-flow-node-group', { hasText });
      // While it loads, the editor measures each label in a span off the screen, which Playwright would hold on to.
      const loaded = { type: 'assertVisible', target: css('[data-palette-type=inject]') };
      await person.input({ step: loaded, record: true });
      // Well below the tips that the palette shows beside a node when the pointer rests on it.
      await drag(css('[data-palette-type=inject]'), chart, { end: { x: 150, y: 450 } });
      await drag(css('[data-palette-type=debug]'), chart, { end: { x: 450, y: 450 } });
      await drag(
        css('.red-ui-flow-port-output', { scope: node('timestamp') }),
        css('.red-ui-flow-port-input', { scope: node('debug') }),
      );
      await click(css('.red-ui-flow-node', { scope: node('debug') }), { times: 2 });
      await click(css('#node-input-name'));
      await key('Control+a');
      await type('Printer');
      await click(css('#node-dialog-ok'));
      await person.lose(css('.red-ui-tray'));
      await click(css('#red-ui-header-button-deploy'));
      await see({ text: 'Successfully deployed' });
      await person.input({
        action: 'assert',
        assert: 'assertVisible',
        match: 'Successfully deployed',
      });
      await click(css('#red-ui-tab-debug-link-button'));
      await click(css('.red-ui-flow-node-button-button', { scope: node('timestamp') }));
      await expectText(person, css('.red-ui-debug-msg-name'));
    },
  },
  'swagger-ui': {
    name: 'Try out an operation',
    path: '/swagger-ui/',
    async use(person) {
      const { click, type, answer } = person;
      const books = css('#operations-library-getBook');
      await click('Read an author');
      await click('Read a book');
      await click({ text: 'Try it out', scope: books });
      await click(css('input', { scope: books }));
      await type('walden');
      await click(css('.parameters select', { scope: books }));
      await answer('select', { value: 'full' });
      await click('Execute');
      await person.input({
        step: {
          type: 'assertResponse',
          url: '/books/',
          jsonPath: 'asked',
          value: '/books/walden?format=full',
        },
      });
      await person.input({ action: 'assert', assert: 'assertVisible', match: 'Response body' });
    },
  },
  quill: {
    name: 'Write a note with formatting',
    path: '/quill/',
    async use(person) {
      const { click, type, key } = person;
      await click(css('.ql-editor'));
      await type('Ship on ');
      await click(css('.ql-bold'));
      await type('Friday');
      await click(css('.ql-bold'));
      await key('Enter');
      await click(css('.ql-list[value=bullet]'));
      await type('Tests');
      await key('Enter');
      await type('Docs');
      await click('Publish');
      await expectText(person, css('output'));
    },
  },
  shoelace: {
    name: 'Sign up with web components',
    path: '/shoelace/',
    async use(person) {
      const { click, type } = person;
      await click(css('sl-input input'));
      await type('Ada');
      await click(css('sl-select [part=combobox]'));
      await click('Team');
      await person.lose('Free');
      await click('Yearly');
      await click(css('textarea'));
      await type('Two seats');
      await click(css('sl-switch [part=label]'));
      await click(css('sl-checkbox [part=control]'));
      await click(css('form sl-button'));
      await click(css('sl-dialog sl-button'));
      await person.lose(css('sl-dialog sl-button'));
      await expectText(person, css('body > p'));
    },
  },
};

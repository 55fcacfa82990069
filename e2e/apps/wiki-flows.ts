// What a person does in TiddlyWiki. The targets here only say where they look: the recorder sees raw input.
import type { Person } from '../recording/person.ts';

const button = (name: string) => ({ role: 'button', name });
const editor = (css: string) => ({ css: `.tc-tiddler-edit-frame ${css}` });
const body = { css: 'textarea', frame: { css: 'iframe.tc-edit-texteditor-body' } };
const onPage = (title: string, css: string) => ({ css: `[data-tiddler-title="${title}"] ${css}` });
const pageButton = (title: string, name: string) => onPage(title, `button[aria-label="${name}"]`);

/** Picks an element in the studio, and adds one of the steps that are offered for it. */
async function pick({ ask, see, input }: Person, target, type: string, more = {}) {
  const { steps } = await ask('pick', await see(target));
  await input({ step: { ...steps.find((step) => step.type === type), ...more } });
}

/** Fills a field with a template, and gives what the field then shows. */
async function fill(person: Person, target, value: string): Promise<string> {
  await pick(person, target, 'fill', { value });
  const { element } = await person.ask('pick', await person.see(target));
  return element.value;
}

async function startPage(person: Person, template: string, text: string): Promise<string> {
  await person.click(button('new tiddler'));
  const title = await fill(person, editor('input.tc-titlebar'), template);
  await person.click(body);
  await person.type(text);
  return title;
}

const save = (person: Person) => person.click(button('Confirm changes to this tiddler'));

async function addPage(person: Person, template: string, text: string): Promise<string> {
  const title = await startPage(person, template, text);
  await save(person);
  return title;
}

/** The wiki sends its changes in its own time, and says so on its button. */
const awaitSaved = ({ input }: Person) =>
  input({ step: { type: 'assertHidden', target: { css: 'body.tc-dirty' }, timeoutMs: 30_000 } });

export const wikiFlows: Record<string, (person: Person) => Promise<void>> = {
  async 'write a page and change it'(person) {
    const title = await addPage(person, 'Story {{random.word}}', 'Once');
    await person.click(pageButton(title, 'Edit this tiddler'));
    await person.click(body);
    await person.type(' more');
    await save(person);
    await pick(person, onPage(title, '.tc-tiddler-body p'), 'assertText');
    await awaitSaved(person);
  },

  async 'find a page by searching'(person) {
    const title = await addPage(person, '{{random.word}}', 'Hidden');
    await person.click(pageButton(title, 'close'));
    await person.click({ role: 'searchbox' });
    await person.type(title);
    await person.click({ css: '.tc-search-results a', nth: 0 });
    await pick(person, onPage(title, 'h2'), 'assertText');
    await awaitSaved(person);
  },

  async 'tag a page and follow the tag'(person) {
    const title = await startPage(person, 'Task {{random.number}}', 'Do');
    await person.click({ placeholder: 'tag name' });
    await person.type('chores');
    await person.click(editor('.tc-add-tag-button button'));
    await save(person);
    await person.click(onPage(title, '.tc-tag-label'));
    await pick(person, onPage(title, `.tc-drop-down a:text-is("${title}")`), 'assertVisible');
    await awaitSaved(person);
  },

  async 'close a page in the sidebar and open it from the recent ones'(person) {
    const title = await addPage(person, 'Note {{random.word}}', 'Soon');
    const row = { css: '.tc-sidebar-tab-open-item', hasText: title };
    await person.click({ role: 'button', scope: row });
    await person.click({ role: 'tab', name: 'Recent' });
    await person.click({ role: 'link', name: title });
    await pick(person, onPage(title, '.tc-tiddler-body p'), 'assertText');
    await awaitSaved(person);
  },

  async 'copy a page and delete the first'(person) {
    const title = await addPage(person, 'Old {{random.word}}', 'Same');
    await person.click(pageButton(title, 'more'));
    await person.click({ css: '.tc-drop-down button', hasText: 'clone' });
    const copy = await fill(person, editor('input.tc-titlebar'), 'New {{random.word.copy}}');
    await save(person);
    await person.click(pageButton(title, 'Edit this tiddler'));
    await person.click(button('Delete this tiddler'));
    await person.answer('dialog', { accept: true });
    await person.lose(editor(''));
    await person.input({ step: { type: 'assertHidden', target: { role: 'link', name: title } } });
    await pick(person, onPage(copy, '.tc-tiddler-body p'), 'assertText');
    await awaitSaved(person);
  },
};

// What a person does in Node-RED 0.20.8. Each flow ends in a deployment, which shows what it did.
import type { Person } from '../recording/person.ts';

const css = (selector: string, more = {}) => ({ css: selector, ...more });

const place = ({ drag }: Person, type: string, x = 150) =>
  drag(css(`#palette_node_${type}`), css('#chart'), { end: { x, y: 100 } });

async function rename(person: Person, name: string) {
  await person.click(css('#node-input-name'));
  await person.key('Control+a');
  await person.type(name);
  await person.click(css('#node-dialog-ok'));
  await person.lose(css('.editor-tray'));
}

export const flows: Record<string, (person: Person) => Promise<unknown>> = {
  async 'places two nodes'(person) {
    await place(person, 'inject');
    await place(person, 'debug', 450);
  },

  async 'adds a flow and names it'(person) {
    await person.click(css('#workspace .red-ui-tab-button .fa-plus'));
    await person.click(css('#workspace-tabs a', { hasText: 'Flow 2' }), { times: 2 });
    await rename(person, 'Orders');
  },

  async 'adds a flow from the menu'(person) {
    await person.click(css('#btn-sidemenu'));
    await person.pointAt(css('#menu-item-workspace'));
    await person.click(css('#menu-item-workspace-add'));
  },

  async 'finds a node in the palette, places it and names it'(person) {
    await person.click(css('#palette-search input'));
    await person.type('delay');
    await person.lose(css('#palette_node_inject'));
    await place(person, 'delay');
    await person.key('Enter');
    await rename(person, 'Wait');
  },

  async 'makes a subflow with a node in it'(person) {
    await person.click(css('#btn-sidemenu'));
    await person.pointAt(css('#menu-item-subflow'));
    await person.click(css('#menu-item-subflow-create'));
    await place(person, 'catch');
  },

  async 'wires two nodes'(person) {
    await place(person, 'inject');
    await place(person, 'debug', 450);
    await person.drag(css('.port_output .port'), css('.port_input .port'));
  },
};

export async function deploy(person: Person) {
  await person.click(css('#btn-deploy'));
  await person.input({ action: 'assert', assert: 'assertVisible', match: 'Successfully deployed' });
}

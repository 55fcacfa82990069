import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { serveTodoMvc } from '../examples/todomvc/serve.js';
import { matineeRun } from './hard-pages/run.ts';

const builds =
  'vanillajs react vue angularjs backbone emberjs knockoutjs polymer mithril dojo ractive canjs spine'.split(
    ' ',
  );

// The count is checked before anything is ticked, which the Polymer build's count misses.
const flow = `
name: Todos
rows: ${JSON.stringify(builds.map((build) => ({ build })))}
steps:
  - { type: goto, url: "/{{build}}/" }
  - { type: fill, target: &new { placeholder: "What needs to be done?" }, value: Buy tickets }
  - { type: press, key: Enter }
  - { type: fill, target: *new, value: Find our seats }
  - { type: press, key: Enter }
  - { type: fill, target: *new, value: Café after }
  - { type: press, key: Enter }
  - { type: assertTexts, target: &todos { css: "#todo-list label" }, values: [Buy tickets, Find our seats, Café after] }
  - { type: assertText, target: { css: "#todo-count" }, value: 3 items left }
  - { type: check, target: { role: checkbox, scope: { role: listitem, hasText: Buy tickets } } }
  - { type: click, target: Find our seats, count: 2 }
  - { type: fill, target: { css: "#todo-list input:not([type=checkbox])" }, value: Find row F }
  - { type: press, key: Enter }
  - { type: click, target: { role: link, name: Active } }
  - { type: assertTexts, target: *todos, values: [Find row F, Café after] }
  - { type: check, target: { role: checkbox, scope: { role: listitem, hasText: Find row F } } }
  - { type: click, target: { role: link, name: Completed } }
  - { type: assertTexts, target: *todos, values: [Buy tickets, Find row F] }
  - { type: hover, target: Buy tickets }
  - { type: click, target: { css: .destroy } }
  - { type: assertHidden, target: Buy tickets }
`;

test('one test passes unchanged on 13 builds of TodoMVC', { timeout: 300_000 }, async () => {
  const folder = mkdtempSync(join(tmpdir(), 'todomvc-'));
  const server = await serveTodoMvc();
  onTestFinished(() => {
    server.close();
    rmSync(folder, { recursive: true });
  });
  writeFileSync(join(folder, 'todos.test.yaml'), flow);

  const results = await matineeRun([folder, '--base-url', server.url]);

  expect(results.map(({ status, error }, row) => `${builds[row]}: ${error ?? status}`)).toEqual(
    builds.map((build) => `${build}: passed`),
  );
});

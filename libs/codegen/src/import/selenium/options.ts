// WebDriver can click an <option> of a closed list. A person can't, and chooses it instead.
import type { Step } from '@matinee/steps';
import type { Command } from './schema.ts';
import { recordedLocators, type Session } from './session.ts';

const endsInOption = /^(css=(.*[\s>+~])?option([.#:][^\s>]*)?|(xpath=|[(./]).*\/option\)?)$/s;
const variable = 'chosenOption';

const isOption = (locator: string): boolean =>
  endsInOption.test(
    locator
      .replaceAll(/"[^"]*"|'[^']*'/g, '')
      .replaceAll(/\[[^\]]*\]/g, '')
      .trim(),
  );

/** The steps for a click, if one of its locators shows that it is on an option. */
export function optionClick(command: Command, session: Session): Step[] | undefined {
  const recorded = recordedLocators(command);
  const locator = [command.target, ...recorded].find(isOption);
  if (locator === undefined) return undefined;
  if (recorded.length > 0 && session.draft.steps.at(-1)?.type === 'select') {
    session.draft.note('It was recorded with the select before it, which has made the choice');
    return [];
  }
  const option = session.matches(locator);
  const list = { ...option, css: `${option.css} >> nth=0 >> xpath=ancestor::select` };
  const query = session.textInScript(locator.replace(/^(css|xpath)=/, ''));
  const element = locator.startsWith('css=')
    ? `document.querySelector(${query})`
    : `document.evaluate(${query}, document, null, XPathResult.FIRST_ORDERED_NODE_TYPE).singleNodeValue`;
  session.refuseFrame();
  const script = [
    '(() => {',
    `  const option = ${element};`,
    "  const { multiple, selectedIndex } = option.closest('select');",
    "  if (multiple && selectedIndex >= 0) throw new Error('Give one select step all of the options');",
    '  return option.label;',
    '})()',
  ].join('\n');
  return [
    { type: 'assertCount', target: option, min: 1 },
    { type: 'evaluate', script, as: variable },
    { type: 'select', target: list, value: `{{${variable}}}` },
  ];
}

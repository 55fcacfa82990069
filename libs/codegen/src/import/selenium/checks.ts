import type { Step, TargetQuery } from '@matinee/steps';
import { Unsupported } from '../draft.ts';
import type { Command } from './schema.ts';
import { recordedLocators, type Session } from './session.ts';

type Check = (command: Command, session: Session) => Step;

export const cluesOf = (command: Command): string =>
  [command.target, ...recordedLocators(command)].join('\n').replaceAll(/^\w+=/gm, '');

const text =
  (not?: true): Check =>
  (command, session) => ({
    type: 'assertText',
    target: session.element(command),
    value: session.text(command.value),
    exact: true,
    not,
  });

const value =
  (not?: true): Check =>
  (command, session) => ({
    type: 'assertValue',
    target: session.element(command),
    value: session.typed(command.value, cluesOf(command)),
    not,
  });

/** Editable is enabled and not read-only, which one selector can say. */
const editable =
  (isEditable: boolean): Check =>
  (command, session) => {
    const { css, frame } = session.matches(command.target);
    const state = isEditable ? ':not(:disabled, [readonly])' : ':is(:disabled, [readonly])';
    if (css === undefined) throw new Unsupported('No step checks that. Use assertEnabled');
    const target: TargetQuery = { css: `${css} >> nth=0 >> :scope${state}`, frame };
    return { type: 'assertCount', target, count: 1 };
  };

/** Each kind of check, by what follows `assert`, `verify` or `waitFor` in a command's name. */
const checks: Record<string, Check> = {
  '': ({ target, value: expected }, session) => ({
    type: 'assertScript',
    script: `${session.textInScript(`\${${target}}`)} === ${session.textInScript(expected)}`,
  }),
  Text: text(),
  NotText: text(true),
  Value: value(),
  SelectedValue: value(),
  NotSelectedValue: value(true),
  SelectedLabel(command, session) {
    const { frame, ...scope } = session.element(command);
    const label = session.text(command.value);
    // The options of a closed list are not visible, but they can be counted.
    if (/["\\]/.test(label)) throw new Unsupported('No step checks that label. Use assertValue');
    const target = { css: `option:checked:text-is("${label}")`, scope, frame };
    return { type: 'assertCount', target, min: 1 };
  },
  Title: ({ target }, session) => ({
    type: 'assertTitle',
    value: session.text(target),
    exact: true,
  }),
  Checked: (command, session) => ({ type: 'assertChecked', target: session.element(command) }),
  NotChecked: (command, session) => ({ type: 'assertUnchecked', target: session.element(command) }),
  Editable: editable(true),
  NotEditable: editable(false),
  Present: ({ target }, session) => ({
    type: 'assertCount',
    target: session.matches(target),
    min: 1,
  }),
  NotPresent: ({ target }, session) => ({
    type: 'assertCount',
    target: session.candidates(target),
    count: 0,
  }),
  Visible: (command, session) => ({ type: 'assertVisible', target: session.element(command) }),
  NotVisible: ({ target }, session) => ({
    type: 'assertHidden',
    target: session.candidates(target),
  }),
};

/** The step for a command that checks something. A failed `verify` fails its test too. */
export function checkFor(command: Command, session: Session): Step | undefined {
  const [, verb, kind = ''] =
    /^(assert|verify|waitFor)(?:Element)?(\w*)$/.exec(command.command) ?? [];
  if (verb === undefined) return undefined;
  if (/^(Alert|Confirmation|Prompt)$/.test(kind))
    throw new Unsupported('No step checks the text of a dialog');
  const step = Object.hasOwn(checks, kind) ? checks[kind]?.(command, session) : undefined;
  const hasTimeout = command.command.startsWith('waitForElement');
  return step && { ...step, timeoutMs: (hasTimeout && Number(command.value)) || undefined };
}

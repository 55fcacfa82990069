import { answersIn, catalogue, type Step, type TargetQuery } from '@matinee/steps';
import { Unsupported } from '../draft.ts';
import { firstMatch, frameAt } from '../selectors.ts';
import { setViewport } from '../viewport.ts';
import { checkFor, cluesOf } from './checks.ts';
import { optionClick } from './options.ts';
import type { Command } from './schema.ts';
import type { Kind, Session } from './session.ts';

type Reader = (command: Command, session: Session) => Step | Step[] | void;

const keyNames: Record<string, string> = {
  BKSP: 'Backspace',
  BACK_SPACE: 'Backspace',
  DEL: 'Delete',
  ESC: 'Escape',
  RETURN: 'Enter',
  PGUP: 'PageUp',
  PGDN: 'PageDown',
  PAGE_UP: 'PageUp',
  PAGE_DOWN: 'PageDown',
};

function keyFor(name: string): string {
  const word = name.charAt(0) + name.slice(1).toLowerCase();
  if (/^(UP|DOWN|LEFT|RIGHT)$/.test(name)) return `Arrow${word}`;
  if (/^(ENTER|TAB|ESCAPE|BACKSPACE|DELETE|HOME|END|INSERT|SPACE|F\d\d?)$/.test(name)) return word;
  const key = keyNames[name];
  if (key === undefined) throw new Unsupported(`No step holds or sends KEY_${name}. Use press`);
  return key;
}

const sendKeys: Reader = (command, session) => {
  const parts = command.value.split(/\$\{KEY_([A-Z\d_]+)\}/);
  const texts = parts.map((part, index) =>
    index % 2 ? '' : session.typed(part, cluesOf(command)),
  );
  let target: TargetQuery | undefined = session.element(command);
  return parts.flatMap((part, index): Step[] => {
    if (part === '') return [];
    const step: Step =
      index % 2
        ? { type: 'press', target, key: keyFor(part) }
        : { type: 'type', target, value: texts[index] ?? '' };
    // After a tab, keys go wherever the focus went.
    if (index % 2 && part === 'TAB') target = undefined;
    return [step];
  });
};

const click =
  (count?: number): Reader =>
  (command, session) => {
    const [, x, y] = /^\s*([\d.]+),\s*([\d.]+)\s*$/.exec(command.value) ?? [];
    const position =
      command.command.endsWith('At') && x ? { x: Number(x), y: Number(y) } : undefined;
    const choice = count === undefined ? optionClick(command, session) : undefined;
    return choice ?? { type: 'click', target: session.element(command), position, count };
  };

const fill: Reader = (command, session) => {
  const value = session.typed(command.value, cluesOf(command));
  if (value.startsWith('C:\\fakepath\\'))
    throw new Unsupported('A project holds no files. Use upload');
  return { type: 'fill', target: session.element(command), value };
};

const executeScript: Reader = ({ target, value }, session) => {
  const script = session.script(target);
  const kind: Kind = /^("[^"]*"|'[^']*')$/.test(script)
    ? 'text'
    : /^(-?[\d.]+|true|false)$/.test(script)
      ? 'json'
      : 'unknown';
  return { type: 'evaluate', script, as: value ? session.set(value, kind) : undefined };
};

const extract: Reader = (command, session) => ({
  type: 'extract',
  target: session.element(command),
  as: session.set(command.value),
});

const storeCount: Reader = ({ target, value }, session) => {
  const [, strategy, selector = target] = /^(css|xpath)=(.*)$/s.exec(target) ?? [];
  session.refuseFrame();
  if (!strategy && !/^[(/]/.test(target))
    throw new Unsupported('Only CSS and XPath can be counted');
  const query = session.textInScript(selector);
  const script =
    strategy === 'css'
      ? `document.querySelectorAll(${query}).length`
      : `document.evaluate(${query}, document, null, XPathResult.ORDERED_NODE_SNAPSHOT_TYPE).snapshotLength`;
  return { type: 'evaluate', script, as: session.set(value, 'json') };
};

/** Selenium answers a dialog after the command that raised it, and fails if there is none. */
const answer =
  (accept: boolean, hasText = false): Reader =>
  ({ target }, session) => {
    const raiser = session.draft.steps.findLast(
      ({ type }) => type !== 'needsReview' && type !== 'wait',
    );
    if (!raiser || catalogue[raiser.type].group === 'assertion')
      throw new Unsupported('No step just before it is left to raise the dialog');
    const given = hasText ? { accept, text: session.text(target) } : { accept };
    raiser.dialog = raiser.dialog ? [...answersIn(raiser.dialog), given] : given;
  };

const harmless =
  (why: string): Reader =>
  (_command, { draft }) =>
    draft.note(why);
const forPeople = harmless('It has no effect on the page or the verdict');
const announcesAnswer = harmless('The answer is taken from the command that follows the dialog');

/** The base URL itself, in a form that follows `--base-url`. */
function ownAddress(baseUrl = ''): string {
  const { pathname = '/', search = '' } = URL.parse(baseUrl) ?? {};
  if (search !== '' || !pathname.endsWith('/')) return '{{baseUrl}}';
  return pathname === '/' ? '/' : './';
}

const pointerAway: Step = { type: 'hover', target: { css: 'html' }, position: { x: 0, y: 0 } };
const movesPointer = new Set(['click', 'hover', 'drag', 'check', 'uncheck']);

const readers: Record<string, Reader> = {
  open({ target }, session) {
    session.frame = undefined;
    return {
      type: 'goto',
      url: session.text(target) || ownAddress(session.draft.settings.baseUrl),
    };
  },
  setWindowSize({ target }, session) {
    const [width = 0, height = 0] = session.constant(target).split('x').map(Number);
    setViewport(session.draft, width, height);
  },
  click: click(),
  clickAt: click(),
  doubleClick: click(2),
  doubleClickAt: click(2),
  mouseOver: (command, session) => ({ type: 'hover', target: session.element(command) }),
  mouseOut: () => pointerAway,
  check: (command, session) => ({ type: 'check', target: session.element(command) }),
  uncheck: (command, session) => ({ type: 'uncheck', target: session.element(command) }),
  type: fill,
  sendKeys,
  dragAndDropToObject: (command, session) => ({
    type: 'drag',
    target: session.element(command),
    to: firstMatch(session.matches(command.value)),
  }),
  select(command, session) {
    if (/^(id|index)=/.test(command.value))
      throw new Unsupported('An option is chosen by its label or its value');
    const value = session.text(command.value.replace(/^(label|value)=/, ''));
    return { type: 'select', target: session.element(command), value };
  },
  selectFrame({ target }, session) {
    const index = /^index=(\d+)$/.exec(target)?.[1];
    if (target === 'relative=top') session.frame = undefined;
    else if (target === 'relative=parent') session.frame = session.frame?.frame as TargetQuery;
    else if (index === undefined) session.frame = firstMatch(session.matches(target));
    else session.frame = frameAt(Number(index), session.frame);
  },
  selectWindow(_command, session) {
    session.frame = undefined;
    throw new Unsupported("Tabs have no handles. Use switchTab with a part of the tab's address");
  },
  storeWindowHandle: harmless('Tabs have no handles'),
  close: () => ({ type: 'closeTab' }),
  pause: ({ target, value }, session) => ({
    type: 'wait',
    ms: Number(session.constant(target || value)),
  }),
  executeScript,
  executeAsyncScript: executeScript,
  runScript: ({ target }, session) => ({ type: 'evaluate', script: session.script(target) }),
  store: ({ target, value }, session) => session.store(value, target),
  storeJson({ target, value }, session) {
    session.store(value, target);
    session.set(value, 'json');
  },
  storeText: extract,
  storeValue: extract,
  storeTitle: ({ target, value }, session) => ({
    type: 'evaluate',
    script: 'document.title',
    as: session.set(value || target),
  }),
  storeAttribute({ target, value }, session) {
    const at = target.lastIndexOf('@');
    return {
      type: 'extract',
      target: firstMatch(session.matches(target.slice(0, Math.max(at, 0)))),
      attribute: session.text(target.slice(at + 1)),
      as: session.set(value),
    };
  },
  storeXpathCount: storeCount,
  storeElementCount: storeCount,
  acceptAlert: answer(true),
  acceptConfirmation: answer(true),
  dismissConfirmation: answer(false),
  answerPrompt: answer(true, true),
  dismissPrompt: answer(false),
  webdriverChooseOkOnVisibleConfirmation: answer(true),
  webdriverChooseCancelOnVisibleConfirmation: answer(false),
  webdriverAnswerOnVisiblePrompt: answer(true, true),
  webdriverChooseCancelOnVisiblePrompt: answer(false),
  chooseOkOnNextConfirmation: announcesAnswer,
  chooseCancelOnNextConfirmation: announcesAnswer,
  answerOnNextPrompt: announcesAnswer,
  chooseCancelOnNextPrompt: announcesAnswer,
  echo: forPeople,
  debugger: forPeople,
  setSpeed: forPeople,
};

/** Adds the steps for a command that holds no others. */
export function readCommand(command: Command, session: Session): void {
  const read = Object.hasOwn(readers, command.command) ? readers[command.command] : undefined;
  const made = read ? (read(command, session) ?? []) : checkFor(command, session);
  if (!made) throw new Unsupported('No step does this');
  const name = command.comment?.trim().slice(0, 500) || undefined;
  const steps = [made].flat().map((step, index) => (index === 0 ? { ...step, name } : step));
  const { draft } = session;
  // The way to the next element leaves this one too. A detour could close the menu that holds it.
  const isDetour =
    session.lastMoveAway !== undefined && session.lastMoveAway === draft.steps.at(-1);
  if (isDetour && movesPointer.has(steps[0]?.type ?? '')) draft.steps.pop();
  draft.add(...steps);
  if (made === pointerAway) session.lastMoveAway = draft.steps.at(-1);
}

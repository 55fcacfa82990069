import {
  allSteps,
  catalogue,
  type Script,
  secretsUsedBy,
  type Step,
  stepsInScript,
  type StepType,
} from '@matinee/steps';
import { comment, type Lines } from './source.ts';

type Applies = (step: Step, script: Script) => boolean;

const kinds =
  (...types: StepType[]): Applies =>
  ({ type }) =>
    types.includes(type);

/** Whether a step passes on something not being there. */
export function checksAbsence(step: Step): boolean {
  if (step.type === 'assertCount') return (step.count ?? step.min ?? 0) === 0;
  if (step.type === 'assertTexts') return step.values.length === 0;
  if (step.type === 'assertResponse') return false;
  return step.type === 'assertHidden' || ('not' in step && step.not === true);
}

const differences: [Applies, string][] = [
  [
    kinds('audit', 'exercise', 'measurePerf', 'visualAssess'),
    'Page checks are not made. An exercise, or an audit with failOn, fails the test instead.',
  ],
  [
    kinds('goto', 'reload', 'back', 'forward'),
    'A navigation fails if an image or a script never arrives. Matinee goes on after 3 s.',
  ],
  [
    kinds('click', 'hover'),
    'A click fails on an element that never stops moving, in a scaled frame, or while a navigation is stuck.',
  ],
  [
    kinds('fill'),
    'A fill fails on a mask that adds a country code or cents, or if the page takes the focus away, and can pass on one that runs words together.',
  ],
  [
    kinds('fill', 'type'),
    'Characters that no key has, such as emoji, are entered with no key events.',
  ],
  [
    (step) => step.type === 'press' && step.target !== undefined,
    "A key press passes on an element that can't take the focus. Matinee fails it.",
  ],
  [
    kinds('check', 'uncheck', 'assertChecked', 'assertUnchecked'),
    'A checkbox fails if it is hidden behind its label, is mixed, changes late or leaves the page.',
  ],
  [
    kinds('visualCheckpoint'),
    'A screenshot has a baseline and a tolerance of its own, fails on its first run, and shows secrets.',
  ],
  [kinds('drag'), 'A drag fails if its destination shows only once the drag has begun.'],
  [
    kinds('assertText', 'assertTexts', 'extract'),
    'Text is innerText: it includes what is clipped from sight, has its case from CSS, and leaves out shadow roots.',
  ],
  [
    (step) => checksAbsence(step) && JSON.stringify(step).includes('"role":'),
    'A misspelt role matches nothing, so a check for its absence passes. Only a type check refuses it.',
  ],
  [checksAbsence, 'A check for absence can pass before a slow script or navigation has finished.'],
  [kinds('assertResponse'), "A response's body can't be read once the page has navigated."],
  [
    (step) => 'jsonPath' in step && step.jsonPath !== undefined,
    'A JSON number of more than 15 digits is rounded.',
  ],
  [kinds('evaluate', 'assertScript', 'scroll'), 'A script fails on a page that has replaced eval.'],
  [
    (step) => step.type === 'repeat' && step.while !== undefined,
    'A loop waits 300 ms for its element to come back. Matinee waits for the requests of the last round.',
  ],
  [
    (step) =>
      step.type === 'repeat' &&
      [...allSteps(step.steps)].some(({ type }) => type === 'repeat' || type === 'use'),
    'Loops have no limit. Matinee stops a run at 200,000 steps and rounds.',
  ],
  [
    (step) => step.dialog !== undefined && catalogue[step.type].group === 'flow',
    'The answer of a loop or a sub-flow serves its first dialog only.',
  ],
  [
    ({ type }, { test }) => type === 'fill' && Boolean(test.overlays?.length),
    'An overlay that shows in the middle of a fill fails it.',
  ],
];

/** A comment on each way in which Playwright can judge this test's kinds of step otherwise. */
export function caveats(script: Script): Lines {
  const steps = stepsInScript(script);
  const found = differences.flatMap(([applies, text]) =>
    steps.some((step) => applies(step, script)) ? text : [],
  );
  if (secretsUsedBy(script).length > 0)
    found.push(
      'A secret goes to any origin. Matinee refuses it outside those that it is bound to.',
    );
  if (found.length === 0) return [];
  return [
    'Where this code can give another verdict than Matinee:',
    ...found.map((text) => `- ${text}`),
  ].map(comment);
}

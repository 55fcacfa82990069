import type { Expected } from '../hard-pages/cases.ts';

interface Outcome {
  verdict: string;
  effects: string[];
  error?: string;
}

/** A comment explains a difference only where the difference is of its kind. */
const explanations: [
  comment: string,
  fits: (own: Outcome, matinee: Expected, page: string) => boolean,
][] = [
  [
    'A secret goes to any origin',
    (_own, { error = [], effects = [] }) =>
      [error].flat().some((part) => part.includes('is bound to')) || effects.includes('told:null'),
  ],
  [
    "Playwright can't run scripts on a page that has replaced eval",
    ({ error = '' }) => /eval is not a function/.test(error),
  ],
  [
    "Playwright's pointer misses an element in a frame that is scaled",
    ({ error = '' }, _matinee, page) =>
      error.includes('intercepts pointer events') && /<iframe[^>]*scale/.test(page),
  ],
  [
    "Playwright can't give the body of a response",
    ({ error = '' }) => /is still arriving|didn't keep the body/.test(error),
  ],
  ["Playwright can't give the body of a request", ({ error = '' }) => error.endsWith('sent ""')],
  [
    "Playwright closes the page when the test's time is up",
    ({ error = '' }, { verdict }) => verdict !== 'passed' && error.includes('Test timeout'),
  ],
];

/** The comment in an exported file that names why its outcome isn't Matinee's, if it has one. */
export function caveatFor(
  code: string,
  own: Outcome,
  matinee: Expected,
  page: string,
): string | undefined {
  return explanations.find(
    ([text, fits]) => code.includes(`// - ${text}`) && fits(own, matinee, page),
  )?.[0];
}

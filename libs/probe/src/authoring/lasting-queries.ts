// Takes the ids, counts and times out of a query's words, where the next run will have others.
import type { TargetQuery } from '@matinee/steps';
import { hasOtherNumber, holdsMeasure, holdsOwnValue, wordsAround } from './changing-texts.ts';
import { isWidget } from './subjects.ts';

const wordFields = ['name', 'label', 'text', 'alt', 'title'] as const;

/** The words before a count, as in "Drafts (3)", or before a badge that has an element of its own. */
function beforeCount(element: Element, words: string): string | undefined {
  const [, label, count = ''] = /^(\D+?) ?(\(\d+\+?\)|\d+\+?)$/.exec(words) ?? [];
  const isBadge = (part: Element): boolean => part.textContent.trim() === count;
  const isCount =
    label &&
    ((count.startsWith('(') && words.endsWith(` ${count}`)) ||
      [...element.querySelectorAll('*')].some(isBadge));
  return isCount && /\p{L}{2}/u.test(label) ? label : undefined;
}

/**
 * Sorts an element's queries. `lasting` has those with no changing number, and shorter forms of the
 * rest. Each number on a record that this session made counts as changing, as the next run's has
 * another id.
 */
export function byLasting(
  element: Element,
  queries: TargetQuery[],
  isOwnRecord = queries.some((query) => holdsOwnValue(Object.values(query).join(' '))),
): { lasting: TargetQuery[]; passing: TargetQuery[] } {
  const lasting: TargetQuery[] = [];
  const passing: TargetQuery[] = [];
  for (const query of queries) {
    const field = wordFields.find((each) => query[each] !== undefined);
    const words = (field ? query[field] : (query.testId ?? query.css)) ?? '';
    // On a control, a time or a size is what is being chosen.
    const isData = isOwnRecord || (field && !isWidget(element) && holdsMeasure(words));
    const label = field && hasOtherNumber(words) ? beforeCount(element, words) : undefined;
    const isPassing = label !== undefined || (isData && hasOtherNumber(words));
    (isPassing ? passing : lasting).push(query);
    const part = isPassing && field && (isData ? wordsAround(words) : label);
    if (part) lasting.push({ ...query, [field]: part, exact: false });
  }
  return { lasting, passing };
}

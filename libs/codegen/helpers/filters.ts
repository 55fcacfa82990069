import './in-page.ts';

function filterBy(filter: string, given: string | number = 0): string {
  return `matinee=gather >> matinee=${JSON.stringify([filter, given])}`;
}

/** Keeps the one match that shows, and none if several do. */
export const single = filterBy('single');

/** Keeps the matches that have this text as whole words and numbers. */
export function words(text: string): string {
  return filterBy('words', text);
}

/** Picks among the matches that a person can see. */
export function nthShown(index: number): string {
  return filterBy('nthShown', index);
}

/** Picks among the matches that a person can use, such as those that show on hover. */
export function nthUsable(index: number): string {
  return filterBy('nthUsable', index);
}

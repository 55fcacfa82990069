const maxShown = 300;

export const collapse = (text: string): string =>
  text
    .replaceAll(/[\u200B\u00AD]/g, '')
    .replaceAll(/\s+/g, ' ')
    .trim();

export const clip = (text: string, length = maxShown): string =>
  text.length > length ? `${text.slice(0, length)}…` : text;

export const quote = (text: string): string => JSON.stringify(clip(text));

export const counted = (count: number, noun: string): string =>
  `${count} ${noun}${count === 1 ? '' : 's'}`;

export function listed(items: string[], total = items.length): string {
  const shown = items.slice(0, 5);
  return shown.join(', ') + (total > shown.length ? ` and ${total - shown.length} more` : '');
}

/** Text as it is, and anything else as JSON. */
export const asText = (value: unknown): string =>
  typeof value === 'string' ? value : (JSON.stringify(value) ?? 'undefined');

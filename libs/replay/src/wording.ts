import { clip } from '@matinee/basics';
import type { UiElement } from './driver/element.ts';

export const maxShown = 300;

export const quote = (text: string): string => JSON.stringify(clip(text, maxShown));

export function listed(items: string[], total = items.length): string {
  const shown = items.slice(0, 5);
  return shown.join(', ') + (total > shown.length ? ` and ${total - shown.length} more` : '');
}

export const previews = (elements: UiElement[], total: number): string =>
  listed(
    elements.map(({ preview }) => preview),
    total,
  );

/** Text as it is, and anything else as JSON. */
export const asText = (value: unknown): string =>
  typeof value === 'string' ? value : (JSON.stringify(value) ?? 'undefined');

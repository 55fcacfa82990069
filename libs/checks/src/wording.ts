import { clip, messageOf } from '@matinee/basics';

export const causeOf = (error: unknown): string => messageOf(error).split('\n', 1)[0] ?? '';

export const quoted = (text: string): string => JSON.stringify(clip(text, 150));

export const causeOf = (error: unknown): string =>
  (error instanceof Error ? error.message : String(error)).split('\n', 1)[0] ?? '';

/** The "…" lets redaction see a secret that the cut has halved. */
export const clipped = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length)}…` : text;

export const quoted = (text: string): string => JSON.stringify(clipped(text, 150));

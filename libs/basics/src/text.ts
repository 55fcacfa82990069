/** The "…" lets redaction see a secret that the cut has halved. */
export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length)}…` : text;

/** Text as a person reads it: no invisible breaks, and one space for any run of white space. */
export const collapse = (text: string): string =>
  text
    .replaceAll(/[\u200B\u00AD]/g, '')
    .replaceAll(/\s+/g, ' ')
    .trim();

/** Such as "1 test" or "1,200 tests". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  // The first use of a locale takes longer than a short run's whole report.
  const number = count < 1000 ? count : count.toLocaleString('en');
  return `${number} ${count === 1 ? noun : plural}`;
}

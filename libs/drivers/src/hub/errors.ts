import { urlRefusal } from '@matinee/guard';
import { WebDriverError } from '../backends/webdriver/client.ts';

export const invalidArgument = (message: string): WebDriverError =>
  new WebDriverError('invalid argument', message);

export const notAllowed = (what: string): WebDriverError =>
  new WebDriverError('unsupported operation', `Matinee's grid doesn't allow ${what}`);

export const unknownCommand = (command: string): WebDriverError =>
  new WebDriverError('unknown command', `Matinee's grid doesn't pass on ${command}`);

/** Gives the address as it was judged, so that a browser can't read it in another way. */
export function allowedUrl(url: unknown): string {
  if (typeof url !== 'string') throw invalidArgument('The address must be text');
  const refusal = urlRefusal(url);
  if (refusal !== undefined) throw invalidArgument(`The address rule refuses this: ${refusal}`);
  return new URL(url).href;
}

/** An app's link can have a scheme of its own. */
export const allowedLink = (url: unknown): string =>
  typeof url === 'string' && /^(?!(https?|wss?|file|content):)[a-z][\w+.-]*:/i.test(url)
    ? url
    : allowedUrl(url);

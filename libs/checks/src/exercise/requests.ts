import { clip } from '@matinee/basics';
import type { OutgoingRequest } from '../page.ts';
import { type Harm, harmInWords, harmInWrite, plain } from './harms.ts';

type Pair = [name: string, value: string];

const reads = /^(GET|HEAD|OPTIONS)$/;
const asset = /\.(m?js|css|map|svg|png|jpe?g|gif|webp|avif|ico|woff2?|[ot]tf|wasm)$/i;
const commandName =
  /(^| )(method|action|op|operation|operation name|intent|command|cmd|do|task|mode|event|type|verb|status|state|submit|commit|route|page|fn|func|function)$/;
const methodName = /^(x )?(http )?method( override)?$/;
const isOff = /^(|0|false|no|off|null)$/i;
const maxName = 200;

function leavesOf(json: unknown): Pair[] {
  const pairs: Pair[] = [];
  const waiting: [string, unknown][] = [['', json]];
  for (const [name, value] of waiting) {
    if (typeof value !== 'object' || value === null) pairs.push([name, String(value)]);
    else
      for (const [key, inner] of Object.entries(value)) {
        waiting.push([Array.isArray(value) ? name : key, inner]);
        if (typeof inner === 'object' && Object.keys((inner as object | null) ?? {}).length > 0)
          pairs.push([key, 'true']);
      }
  }
  return pairs;
}

function pairsIn(body: string): Pair[] {
  if (body.startsWith('--'))
    return [...body.matchAll(/; name="([^"\r\n]*)"\r\n\r\n([^\r]*)/g)].map(
      ([, name = '', value = '']) => [name, value],
    );
  try {
    return leavesOf(JSON.parse(body));
  } catch {
    return [...new URLSearchParams(body)];
  }
}

/** Reads a field as an order, as in `_method=DELETE`, `action=remove` or `delete=1`, and not as data. */
export function harmInPair([name, value]: Pair): Harm | undefined {
  const key = plain(name.slice(0, maxName));
  if (key === 'query' && /^\s*mutation\b/.test(value))
    return (
      harmInWrite(/^[^{]*\{[^({]*/.exec(value)?.[0] ?? '') ?? harmInWords(value.slice(0, 2000))
    );
  if (commandName.test(key) && !/^e?mail$/i.test(value))
    return harmInWrite(value.slice(0, maxName)) ?? harmInWords(key);
  return isOff.test(value) ? undefined : harmInWords(key);
}

function decoded(text: string): string {
  return new URLSearchParams(`_=${text.replaceAll('&', ' ')}`).get('_') ?? text;
}

/** Judges a request by its method, its address, and the orders in its query and body. */
export function harmInRequest({ method, url, headers, body }: OutgoingRequest): Harm | undefined {
  const override = Object.entries(headers).find(([name]) => methodName.test(plain(name)))?.[1];
  if ([method, override].some((each) => /^(DELETE|PURGE)$/i.test(each ?? '')))
    return 'deleting or clearing';
  const address = URL.parse(url);
  if (!address) return undefined;
  if (/^(mailto|sms|tel):$/.test(address.protocol)) return 'sending a message';
  const isRead = reads.test(method);
  if (isRead && asset.test(address.pathname)) return undefined;
  const orders = [...address.searchParams].map(([name, value]): Pair => [name, value || 'true']);
  return (
    (isRead ? harmInWords : harmInWrite)(decoded(address.pathname + address.hash).slice(0, 2000)) ??
    [...orders, ...pairsIn(body ?? '')].map(harmInPair).find(Boolean)
  );
}

export const isWrite = ({ method }: { method: string }): boolean => !reads.test(method);

/** An address with no query, which is often long, and no origin if that is the page's own. */
export function brief(url: string, page: string): string {
  const address = URL.parse(url);
  if (!address || address.origin === 'null') return url.split(/[:?]/)[0] ?? '';
  const text =
    (address.origin === URL.parse(page)?.origin ? '' : address.origin) + address.pathname;
  return clip(text, 200);
}

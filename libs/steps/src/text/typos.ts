// Slips of typing and pasting that YAML reads as something else, or refuses without naming them.
import {
  type Document,
  isMap,
  isScalar,
  LineCounter,
  type Pair,
  parseDocument,
  type Scalar,
  visit,
  type YAMLSeq,
} from 'yaml';
import { InvalidText } from './invalid-text.ts';

export type Fault = [offset: number, message: string];
type Plain = Scalar.Parsed;

const maxQuoted = 60;
/** YAML takes these for letters. */
const oddSpace = /[\u00A0\u2000-\u200B\u202F\u205F\u3000]/g;

const isPlain = (node: unknown): node is Plain => isScalar(node) && node.type === 'PLAIN';
const quoted = (text: string): string => JSON.stringify(text.slice(-maxQuoted));

function lineFrom(text: string, offset: number): string {
  const [line = ''] = text.slice(offset, offset + maxQuoted).split('\n', 1);
  return line;
}

/** `value: Order #12` is "Order", which a page that says "Order not found" contains too. */
function cutByComment({ source, range: [, end] }: Plain, text: string): Fault | undefined {
  const [, gap = '', rest] = /^([ \t]*)(#(?!#*[ \t]).*)/.exec(lineFrom(text, end)) ?? [];
  if (rest === undefined) return undefined;
  const whole = source === '' ? rest : source.slice(-maxQuoted) + gap + rest;
  const example = JSON.stringify(whole.replace(/\s*(,\s+\w+:.*|[\]}\s]*)$/, ''));
  return [
    end + gap.length,
    `"#" starts a comment here, which leaves ${source === '' ? 'no value' : `only ${quoted(source)}`}. Put the text in quotes, as in ${example}. For a comment, put a space after the "#"`,
  ];
}

const cutByComma = (before: string, whole: string): string =>
  `a comma ends a value inside { } or [ ], which leaves only ${quoted(before)}. Put the text in quotes, as in ${quoted(whole)}`;
const orAsNumber = ', or write the number without commas';

/** In `{ amount: 1,234 }`, `234` is a field with no value. */
function fieldWithoutValue(pairs: Pair[], text: string): Fault | undefined {
  const at = pairs.findIndex(({ value }) => value === null);
  const key = pairs[at]?.key;
  if (!isPlain(key)) return undefined;
  const [offset, end] = key.range;
  const before = pairs[at - 1]?.value;
  if (/^[\w-]+:/.test(key.source))
    return [offset, `put a space after the ":" in ${quoted(key.source)}`];
  if (!isPlain(before)) return [offset, `${quoted(key.source)} needs a ":" and a value`];
  const whole = text.slice(before.range[0], end);
  return [offset, cutByComma(before.source, whole) + (/^-?[\d,.]+$/.test(whole) ? orAsNumber : '')];
}

/** `[1,234, 5]` spaces its items, so its other comma is a number's. `[1,234]` is ordinary JSON. */
function splitNumber({ items }: YAMLSeq, text: string): Fault | undefined {
  const neighbours = items.slice(1).flatMap((item, at) => {
    const before = items[at];
    return isPlain(before) && isPlain(item)
      ? { before, item, isTight: item.range[0] - before.range[1] === 1 }
      : [];
  });
  const split = neighbours.find(
    ({ before, item, isTight }) =>
      isTight && /\d$/.test(before.source) && /^\d{3}(?!\d)/.test(item.source),
  );
  const isSpaced = neighbours.some(({ before }) => text.startsWith(', ', before.range[1]));
  if (!split || !isSpaced) return undefined;
  const { before, item } = split;
  const message = cutByComma(before.source, `${before.source},${item.source}`);
  return [item.range[0], `${message}. For two items, put a space after the comma`];
}

/** An odd space where YAML needs an ordinary one: around a name, or after a `:` or a `-`. */
function misplacedSpace({ range: [start, end] }: Plain, text: string): Fault | undefined {
  const written = text.slice(start, end);
  const marked = written.replaceAll(oddSpace, '\0');
  const found = /^(?:[ -]*|[\w-]+:)\0/m.exec(marked);
  if (!found) return undefined;
  const at = found.index + found[0].length - 1;
  const code = written.charCodeAt(at).toString(16).toUpperCase().padStart(4, '0');
  const kind = /00A0|202F/.test(code) ? 'a no-break space' : 'an unusual space';
  const message = `this is ${kind} (U+${code}), as in text copied from a web page. Replace it with an ordinary space`;
  return [start + at, message];
}

/**
 * The first slip in a document. In a value an odd space can be meant, so there it counts only
 * once the document `isRefused` anyway.
 */
export function typoIn(document: Document, text: string, isRefused = false): Fault | undefined {
  const faults: (Fault | undefined)[] = [];
  visit(document, {
    Scalar(place, node) {
      if (!isPlain(node)) return;
      if (place === 'key' || isRefused) faults.push(misplacedSpace(node, text));
      faults.push(cutByComment(node, text));
    },
  });
  // A cut or a wrong space also makes fields and items go astray, so those come second.
  visit(document, {
    Collection(_place, node) {
      if (!node.flow) return;
      faults.push(isMap(node) ? fieldWithoutValue(node.items, text) : splitNumber(node, text));
    },
  });
  return faults.find(Boolean);
}

/** Refuses text that was copied with the marks of a Markdown code block around it. */
export function refuseCodeFence(text: string): void {
  // Inside a value, a fence is indented.
  const at = text.search(/^(```|~~~)/m);
  if (at < 0) return;
  throw InvalidText.at(
    text.slice(0, at).split('\n').length,
    'this line is a Markdown code fence. Remove it, and keep only what is between the fences',
  );
}

/** Refuses a slip in YAML that is not a test, such as a Markdown test's settings. */
export function refuseSlips(text: string): void {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, logLevel: 'silent', uniqueKeys: false });
  const [offset, message] = typoIn(document, text, document.errors.length > 0) ?? [];
  if (offset === undefined || message === undefined) return;
  const { line, col: column } = lineCounter.linePos(offset);
  throw new InvalidText([{ line, column, path: [], message }]);
}

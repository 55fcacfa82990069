import { changedNumberIn, maxDepth, tooDeep } from '@matinee/steps';
import { parse } from 'secure-json-parse';
import { invalid, Refusal } from '../errors.ts';
import { inTurns, slicesOf } from '../yielding.ts';

/** As many values as can be parsed and validated on the event loop. */
export const fewValues = 20_000;

const [quote, backslash, comma, openList, closeList, openFields, closeFields] =
  Buffer.from('"\\,[]{}');

/** Sizes up JSON without building anything, as 5 MB of it can be millions of objects. */
class JsonMeter {
  values = 1;
  private depth = 0;
  private isInText = false;
  private isEscaped = false;
  private hasOpened = false;

  constructor(private readonly limit: number) {}

  read(bytes: Buffer): void {
    for (let at = 0; at < bytes.length; at++) {
      const byte = bytes[at] ?? 0;
      if (this.isEscaped) this.isEscaped = false;
      else if (this.isInText) {
        this.isEscaped = byte === backslash;
        this.isInText = byte !== quote;
      } else if (byte > 32) this.readMark(byte);
    }
    if (this.values > this.limit)
      throw new Refusal(
        413,
        'too_large',
        `The JSON is over the limit of ${this.limit.toLocaleString('en')} values`,
      );
  }

  private readMark(byte: number): void {
    const closes = byte === closeList || byte === closeFields;
    if (byte === comma || (this.hasOpened && !closes)) this.values++;
    this.hasOpened = byte === openList || byte === openFields;
    this.isInText = byte === quote;
    if (closes) this.depth--;
    if (this.hasOpened && this.depth++ > maxDepth) throw tooDeep();
  }
}

/** Counts the values in JSON, and refuses too many or too deep a nesting. */
export async function countValues(json: Buffer, limit: number): Promise<number> {
  const meter = new JsonMeter(limit);
  for await (const slice of inTurns(slicesOf(json))) meter.read(slice);
  return meter.values;
}

function parseText(text: string): unknown {
  try {
    return parse(text);
  } catch (error) {
    throw invalid(
      `The body is not valid JSON: ${error instanceof Error ? error.message.replace(/, (\.\.\.)?".*/s, '') : ''}`,
    );
  }
}

export function parseJson(json: Buffer): unknown {
  const text = json.toString();
  const value = parseText(text);
  const changed = changedNumberIn(text);
  if (changed) throw invalid(`In the body, ${changed}`);
  return value;
}

/** For a WebSocket's messages, which must be handled in order. */
export function parseSmallJson(json: Buffer): unknown {
  new JsonMeter(fewValues).read(json);
  return parseText(json.toString());
}

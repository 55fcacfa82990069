const entityNames: Record<string, string> = {
  '&': 'amp',
  '<': 'lt',
  '>': 'gt',
  '"': 'quot',
  "'": 'apos',
  '\u00A0': 'nbsp',
};

const utf8 = (text: string): number[] => [...new TextEncoder().encode(text)];
const codeUnits = (text: string): number[] => text.split('').map((unit) => unit.charCodeAt(0));

function hex(value: number, digits: number): string {
  return value
    .toString(16)
    .padStart(digits, '0')
    .replaceAll(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
}

// Each time that JSON is put inside JSON, its backslashes double.
const backslashes = String.raw`\\{1,8}`;

/** Patterns for a character: itself, and as URLs, JSON and HTML escape it, also more than once. */
function spellingsOf(character: string): string[] {
  const code = character.codePointAt(0) ?? 0;
  const units = codeUnits(character);
  const itself = units.map((unit) => `\\u${unit.toString(16).padStart(4, '0')}`).join('');
  if (/^[A-Za-z0-9]$/.test(character)) return [itself];
  const entities = [`#0{0,4}${code}`, `#[xX]0{0,4}${hex(code, 1)}`, entityNames[character] ?? []];
  const percent = (bytes: number[]): string =>
    bytes.map((byte) => `%(?:25){0,2}${hex(byte, 2)}`).join('');
  return [
    `&(?:amp;)?(?:${entities.flat().join('|')});`,
    units.map((unit) => `${backslashes}u${hex(unit, 4)}`).join(''),
    `(?:%5[Cc])?${percent(utf8(character))}`,
    ...(code > 0x7f && code <= 0xff ? [percent([code])] : []),
    `(?:${backslashes})?${itself}`,
  ];
}

// Pages collapse white space, and forms turn it into "+" or CRLF, so any run stands for any other.
const space = String.raw`\s|\+|%(?:25){0,2}(?:20|09|0[AaDd]|[Cc]2%[Aa]0)|(?:${backslashes}|%5[Cc])[nrt]|&(?:nbsp|#0*(?:9|10|13|32|160)|#x0*(?:9|[AaDd]|20|[Aa]0));`;

function spell(token: string): string {
  if (/^\s/.test(token)) return `(?:${space}){1,${token.length * 2 + 2}}`;
  if (token.startsWith('\\'))
    return String.raw`(?:\\|%(?:25){0,2}5[Cc]|&#92;){${token.length},${token.length * 8}}`;
  return `(?:${spellingsOf(token).join('|')})`;
}

const pieceLength = 200;

/** A long value is matched in pieces of equal length, which keeps each expression small. */
function inPieces(tokens: string[]): string[] {
  return Array.from({ length: Math.ceil(tokens.length / pieceLength) }, (_, index) => {
    const end = Math.min((index + 1) * pieceLength, tokens.length);
    return tokens.slice(Math.max(0, end - pieceLength), end).join('');
  });
}

const base64Digit = String.raw`[\w+/-]`;
const base64Spellings: Record<string, string> = {
  '+': '(?:[+ -]|%2[Bb])',
  '/': String.raw`(?:\\?/|_|%2[Ff])`,
};
/** Shorter runs of base64 turn up by chance. */
const minBase64 = 5;

/** Joins the patterns of a value's parts. Fewer than `least` of them would match by chance. */
type Join = (parts: string[], least: number) => string[];

/** The digits that these bytes alone decide, when they stand `offset` bytes into a group of three. */
function base64Patterns(bytes: number[], offset: number, join: Join): string[] {
  const binary = '\0'.repeat(offset) + bytes.map((byte) => String.fromCharCode(byte)).join('');
  const digits = btoa(binary).slice(
    Math.ceil((offset * 4) / 3),
    Math.floor((binary.length * 4) / 3),
  );
  if (digits.length < minBase64) return [];
  const parts = digits.split('').map((digit) => base64Spellings[digit] ?? digit);
  return join(parts, minBase64).map((piece) => `${piece}${base64Digit}?={0,2}`);
}

/** From this length a value is no ordinary word, so it is also found where CSS changed its case. */
const minCaseless = 10;

/** The start of a value gives little away below this length, and often occurs by chance. */
export const minStart = 4;
/** More than is ever typed key by key, in base64 too. */
const maxStart = 500;

function anyStart(parts: string[], least: number): string[] {
  if (parts.length <= least) return [];
  const more = parts.slice(least, maxStart).reduceRight((rest, part) => `(?:${part}${rest})?`, '');
  return [parts.slice(0, least).join('') + more];
}

/** Expressions that together find a value, however it was escaped or encoded on its way. */
export const patternsFor = (value: string): RegExp[] => [
  ...spelledOut(value, inPieces),
  ...spreadOut(value),
];

/** Only where a value stands as a word of its own, and isn't the name of a field or part of a path. */
export function wordPatternsFor(value: string): RegExp[] {
  const [word, ...base64] = spelledOut(value, inPieces);
  const source = String.raw`(?<![\w#./-])${word?.source}(?![\w/-]|\\?"? ?[:=])`;
  return word ? [new RegExp(source, 'g'), ...base64] : [];
}

/** The same for any start of a value. */
export const startPatternsFor = (value: string): RegExp[] => spelledOut(value, anyStart);

const [minSpread, maxSpread] = [6, 100];

/** A list of the keys that were pressed has the same few characters between each two. */
function spreadOut(value: string): RegExp[] {
  const { length } = value;
  if (length < minSpread || length > maxSpread || new Set(value).size < 3) return [];
  const [first, second, ...rest] = Array.from(value, (key, index) => {
    const spellings = /\s/.test(key) ? space : spellingsOf(key).join('|');
    // A lookahead is never tried again, so the time stays linear.
    return /[A-Za-z\d]/.test(key) ? key : `(?=(?<k${index}>${spellings}))\\k<k${index}>`;
  });
  const others = [second, ...rest].join(String.raw`\k<gap>`);
  return [new RegExp(`${first}(?<gap>[^]{1,24}?)${others}`, 'g')];
}

function spelledOut(value: string, join: Join): RegExp[] {
  const tokens = value.trim().match(/\s+|\\+|[^]/gu) ?? [];
  const flags = value.length >= minCaseless ? 'gi' : 'g';
  // btoa() takes each character as one byte.
  const isLatin1 = /^[^\u0100-\uFFFF]*$/.test(value) && /[\u0080-\u00FF]/.test(value);
  const encodings = isLatin1 ? [utf8(value), codeUnits(value)] : [utf8(value)];
  const base64 = encodings.flatMap((bytes) =>
    [0, 1, 2].flatMap((offset) => base64Patterns(bytes, offset, join)),
  );
  return [
    ...join(tokens.map(spell), minStart).map((source) => new RegExp(source, flags)),
    ...base64.map((source) => new RegExp(source, 'g')),
  ];
}

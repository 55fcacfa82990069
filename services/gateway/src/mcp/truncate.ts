/** About 12,000 tokens. Clients refuse, or silently cut, much more than that. */
const maxCharacters = 48_000;

export function fittedText(text: string, room = maxCharacters): string {
  return text.length > room
    ? `${text.slice(0, room)}… [cut: ${text.length - room} more characters]`
    : text;
}

function shortened(value: unknown, items: number, characters: number): unknown {
  if (typeof value === 'string') return fittedText(value, characters);
  if (value === null || typeof value !== 'object') return value;
  const entries = Object.entries(value);
  // An object of our own has few fields, and they all stay.
  const room = Array.isArray(value) ? items : Math.max(items, 50);
  const kept = entries
    .slice(0, room)
    .map(([key, inner]) => [key, shortened(inner, items, characters)] as const);
  const note =
    entries.length > room ? [['cut', `[cut: ${entries.length - room} more]`] as const] : [];
  const all = [...kept, ...note];
  return Array.isArray(value) ? all.map(([, inner]) => inner) : Object.fromEntries(all);
}

/** Shortens the longest lists and texts until the whole fits, so that it is still JSON. Each says so. */
export function fitted(value: unknown): unknown {
  let result = value;
  for (let items = 1024; items >= 1 && JSON.stringify(result).length > maxCharacters; items /= 2)
    result = shortened(value, items, Math.max(200, items * 40));
  const json = JSON.stringify(result);
  return json.length > maxCharacters ? fittedText(json) : result;
}

// The browser tells a driver nothing of a body that holds a file or a blob.
const ids = new WeakMap<object, number>();
let count = 0;

function keyOfPart(part: unknown): string {
  if (typeof part !== 'object' || part === null) return String(part);
  if (part instanceof File) return `${part.name} ${part.size}`;
  if (!ids.has(part)) ids.set(part, (count += 1));
  return `#${ids.get(part)}`;
}

/** Tells apart the bodies that aren't text. */
export function keyOf(body: unknown): string | undefined {
  if (typeof body !== 'object' || body === null || body instanceof URLSearchParams)
    return undefined;
  if (!(body instanceof FormData)) return keyOfPart(body);
  let key = '';
  for (const [name, value] of body) key += `${name}=${keyOfPart(value).slice(0, 200)}&`;
  return key.slice(0, 2000);
}

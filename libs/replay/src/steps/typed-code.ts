const closer = /^([)\]}"'`>]|<\/|\*\/)/;
/** How much of the text on either side tells a place in an editor that has scrolled. */
const contextLength = 30;

// An editor draws tabs as spaces and breaks long lines, so only the other characters tell.
const dense = (text: string): string => text.replaceAll(/\s/g, '');

function placesOf(part: string, text: string): number[] {
  const places = [];
  for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) places.push(at);
  return places;
}

/**
 * Whether an editor that drew `before` took exactly the keys of `typed`, in place of a selection or
 * not. What an editor adds by itself, such as a closing bracket, comes straight after the caret.
 */
export function tookKeys(drawnBefore: string, keys: string, drawnAfter: string): boolean {
  const [before, typed, after] = [dense(drawnBefore), dense(keys), dense(drawnAfter)];
  if (typed === '') return true;
  const sides = placesOf(typed, after).map((at) => ({
    left: after.slice(0, at),
    right: after.slice(at + typed.length),
  }));
  const isExact = sides.some(
    ({ left, right }) =>
      (left.length + right.length <= before.length &&
        before.startsWith(left) &&
        before.endsWith(right)) ||
      (left.length >= contextLength &&
        before.includes(left.slice(-contextLength) + right.slice(0, contextLength))),
  );
  return isExact || (sides.length > 0 && !sides.some(({ right }) => closer.test(right)));
}

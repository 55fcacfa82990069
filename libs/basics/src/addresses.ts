/** An address as it is, and as a person would write it. */
function formsOf(url: string): string[] {
  try {
    const readable = decodeURI(url);
    return [url, readable, readable.replaceAll(/%(2F|3A|40|2C)/gi, decodeURIComponent)];
  } catch {
    return [url];
  }
}

/** Tells whether a place is in a parameter's value, for places in order. A hash can have parameters too. */
function valuesIn(url: string): (at: number) => boolean {
  let [place, isInName, isInValue] = [0, false, false];
  return (at) => {
    for (; place < at; place++) {
      const character = url.charAt(place);
      if (character === '&' || character === '#') isInValue = false;
      if (character === '=' && isInName) isInValue = true;
      if ('?&#/='.includes(character)) isInName = '?&#'.includes(character);
    }
    return isInValue;
  };
}

/** `pathAt` is where its path starts, and `routeAt` where its last `#/` is. */
function isWhole(url: string, part: string, at: number, pathAt: number, routeAt: number): boolean {
  const [before, after] = [url.slice(Math.max(0, at - 2), at), url.charAt(at + part.length)];
  if (part === '/') return /^($|[?#])/.test(after) && routeAt < at;
  const starts =
    at < pathAt
      ? /(^|[/.:@])$/.test(before) || /^(:|\/\/|\.)/.test(part)
      : /^[/?&#]/.test(part) ||
        /(\/|#!?)$/.test(before) ||
        (/[?&]$/.test(before) && part.includes('='));
  const isInHost = at + part.length < pathAt;
  const ends =
    /[/?&#=]$/.test(part) ||
    (isInHost ? /^[:.]/ : /^($|[/?&#;])/).test(after) ||
    (after.startsWith('=') && /[?&][^=?&]*$/.test(part));
  // "/shop" names a path, and not the host in "https://shop/".
  return starts && ends && !(at < pathAt && /^\/[^/]/.test(part));
}

/**
 * Whether an address has a part, in whole segments unless `inPart` is set. What lies in a
 * parameter's value counts only if the part also names that parameter.
 */
export function addressContains(url: string, part: string, inPart = false): boolean {
  return formsOf(url).some((form) => {
    const isInValue = valuesIn(form);
    const [pathAt, routeAt] = [form.indexOf('/', form.indexOf('//') + 2), form.lastIndexOf('#/')];
    for (let at = form.indexOf(part); at >= 0; at = form.indexOf(part, at + 1)) {
      const isOutsideValues = /^[&#]/.test(part) || !isInValue(at);
      if (isOutsideValues && (inPart || isWhole(form, part, at, pathAt, routeAt))) return true;
    }
    return false;
  });
}

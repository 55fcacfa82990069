/** An address as it is, and as a person would write it. */
function formsOf(url: string): string[] {
  try {
    const readable = decodeURI(url);
    return [url, readable, readable.replaceAll(/%(2F|3A|40|2C)/gi, decodeURIComponent)];
  } catch {
    return [url];
  }
}

/** Whether this place is in a parameter's value. A hash can have parameters too. */
const isInValue = (url: string, at: number): boolean =>
  /[?&#][^?&#/=]*=[^&#]*$/.test(url.slice(0, at));

function isWhole(url: string, part: string, at: number): boolean {
  const [before, after] = [url.slice(0, at), url.slice(at + part.length)];
  if (part === '/') return /^($|[?#])/.test(after) && !url.slice(at).includes('#/');
  const pathAt = url.indexOf('/', url.indexOf('//') + 2);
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
    (after.startsWith('=') && /[?&][^=]*$/.test(part));
  // "/shop" names a path, and not the host in "https://shop/".
  return starts && ends && !(at < pathAt && /^\/[^/]/.test(part));
}

/**
 * Whether an address has a part, in whole segments unless `inPart` is set. What lies in a
 * parameter's value counts only if the part also names that parameter.
 */
export function addressContains(url: string, part: string, inPart = false): boolean {
  return formsOf(url).some((form) => {
    for (let at = form.indexOf(part); at >= 0; at = form.indexOf(part, at + 1)) {
      const isOutsideValues = /^[&#]/.test(part) || !isInValue(form, at);
      if (isOutsideValues && (inPart || isWhole(form, part, at))) return true;
    }
    return false;
  });
}

const hidden = 'REDACTED';
const secretName =
  /token|secret|passw(or)?d|^pass$|pwd|api[-_]?key|^key$|access[-_]?key|auth(?!or)|authorization|session|^sid$|signature|^sig$|credential|^code$|^otp$|^pin$|^jwt$/i;
const secretShapes = [
  /(?<![\w-])eyJ[\w-]{5,}\.[\w-]{5,}\.[\w-]*/,
  /^[^@\s/]+@[^@\s/]+\.[A-Za-z]{2,}$/,
  /^(sk|pk|rk|gh[pousr]|xox[a-z]|glpat)[-_][\w-]{10,}$/,
  // Long, with both cases and digits. Plain hex looks like any id.
  /^(?=.*[a-z])(?=.*[A-Z])(?=.*\d)[\w+=~.-]{24,}$/,
];
/** A bundler's hash or `logo@2x.png` has such a shape too. */
const assetName = /\.(css|m?js|map|png|jpe?g|gif|webp|avif|svg|ico|woff2?|[ot]tf|wasm)$/i;
const namesNextPart = /^(\w*token|[\w-]{0,40}-token|secret|password|api[-_]?key|key|otp)$/i;
const maxNesting = 3;

/** Is told each value that is hidden, as the address has it. */
type OnHidden = (value: string) => void;

function isCardNumber(text: string): boolean {
  const digits = text.replaceAll(/[ -]/g, '');
  if (!/^[2-6]\d{12,18}$/.test(digits)) return false;
  const weighted = Array.from(digits, Number)
    .toReversed()
    .map((digit, index) => (index % 2 === 0 ? digit : digit * 2 - (digit > 4 ? 9 : 0)));
  return weighted.reduce((sum, digit) => sum + digit) % 10 === 0;
}

export const decoded = (text: string): string => new URLSearchParams(`_=${text}`).get('_') ?? text;

function looksSecret(written: string): boolean {
  const text = decoded(written.slice(0, 2000).replaceAll('+', '%2B'));
  return secretShapes.some((shape) => shape.test(text)) || isCardNumber(text);
}

/** An address in a parameter, as after a sign-in, can hold credentials of its own. */
function hidePairs(pairs: string, onHidden?: OnHidden, depth = 0): string {
  return pairs.replaceAll(
    /(?<![^&;=?#])([^&;=?#]*)=([^&;#]+)/g,
    (whole, name: string, value: string) => {
      // A step's variable is a name, not a value.
      if (value.startsWith('{{')) return whole;
      const inner = decoded(value);
      const holdsSecret =
        depth < maxNesting &&
        inner.includes('=') &&
        hidePairs(inner, onHidden, depth + 1) !== inner;
      if (!secretName.test(decoded(name)) && !looksSecret(value) && !holdsSecret) return whole;
      onHidden?.(value);
      return `${name}=${hidden}`;
    },
  );
}

function hidePath(path: string, onHidden?: OnHidden): string {
  const parts = path.split('/').map((part, index, all) => {
    if (part === '' || part.startsWith('{{') || assetName.test(part)) return part;
    if (!namesNextPart.test(all[index - 1] ?? '') && !looksSecret(part))
      return hidePairs(part, onHidden);
    onHidden?.(part);
    return hidden;
  });
  return parts.join('/');
}

/** An address without what its name or its shape shows to be a credential. */
export function redactAddress(address: string): string {
  const url = URL.parse(address);
  if (!url) return hidden;
  const user = url.username || url.password ? `${hidden}@` : '';
  return `${url.protocol}//${user}${url.host}${hidePath(url.pathname)}${hidePairs(url.search)}`;
}

const upToQuery = /((?:http|ws)s?:\/\/)([^\s"'<>\\/?#]*)([^\s"'<>\\)?#]*)/g;
const queryOrFragment = /(?:\?(?=[\w.%[\]&-]{1,100}=)|#(?=[\w.%-]{1,100}=))[^\s"'<>\\)]*/g;

/** What ends a sentence or a clause isn't part of the address before it. */
function beforePunctuation(text: string, change: (text: string) => string): string {
  const end = /[.,:]$/.test(text) ? -1 : text.length;
  return change(text.slice(0, end)) + text.slice(end);
}

/** The same for every address in a text, relative ones too. All else stays as it is written. */
export function redactAddressesIn(text: string, onHidden?: OnHidden): string {
  return text
    .replaceAll(upToQuery, (_whole, scheme: string, authority: string, path: string) => {
      const at = authority.lastIndexOf('@');
      const host = at < 0 ? authority : hidden + authority.slice(at);
      return scheme + host + beforePunctuation(path, (own) => hidePath(own, onHidden));
    })
    .replaceAll(queryOrFragment, (pairs) =>
      beforePunctuation(pairs, (own) => hidePairs(own, onHidden)),
    );
}

const hidden = 'REDACTED';
const secretName =
  /token|secret|passw(or)?d|^pass$|pwd|api[-_]?key|^key$|access[-_]?key|auth(?!or)|authorization|session|^sid$|signature|^sig$|credential|^code$|^otp$|^pin$|^jwt$/i;
const secretShapes = [
  /eyJ[\w-]{5,}\.[\w-]{5,}\.[\w-]*/,
  /^[^@\s/]+@[^@\s/]+\.[A-Za-z]{2,}$/,
  /^(sk|pk|rk|gh[pousr]|xox[a-z]|glpat)[-_][\w-]{10,}$/,
  // Long, with both cases and digits. Plain hex looks like any id.
  /^(?=.*[a-z])(?=.*[A-Z])(?=.*\d)[\w+=~.-]{24,}$/,
];

function isCardNumber(text: string): boolean {
  const digits = text.replaceAll(/[ -]/g, '');
  if (!/^[2-6]\d{12,18}$/.test(digits)) return false;
  const weighted = Array.from(digits, Number)
    .toReversed()
    .map((digit, index) => (index % 2 === 0 ? digit : digit * 2 - (digit > 4 ? 9 : 0)));
  return weighted.reduce((sum, digit) => sum + digit) % 10 === 0;
}

const decoded = (text: string): string => new URLSearchParams(`_=${text}`).get('_') ?? text;

function looksSecret(written: string): boolean {
  const text = decoded(written.slice(0, 2000).replaceAll('+', '%2B'));
  return secretShapes.some((shape) => shape.test(text)) || isCardNumber(text);
}

/** An address in a parameter, as after a sign-in, can hold credentials of its own. */
function hidePairs(pairs: string): string {
  return pairs.replaceAll(/([^&;=?#]*)=([^&;]+)/g, (whole, name: string, value: string) => {
    const inner = decoded(value);
    const holdsSecret = inner !== value && inner.includes('=') && hidePairs(inner) !== inner;
    return secretName.test(decoded(name)) || looksSecret(value) || holdsSecret
      ? `${name}=${hidden}`
      : whole;
  });
}

/** An address without what its name or its shape shows to be a credential. */
export function redactAddress(address: string): string {
  const url = URL.parse(address);
  if (!url) return hidden;
  const parts = url.pathname.split('/').map((part, index, all) => {
    const isNamed =
      part !== '' &&
      /^(\w*[-_]?token|secret|password|api[-_]?key|key|otp)$/i.test(all[index - 1] ?? '');
    return isNamed || looksSecret(part) ? hidden : hidePairs(part);
  });
  const user = url.username || url.password ? `${hidden}@` : '';
  return `${url.protocol}//${user}${url.host}${parts.join('/')}${hidePairs(url.search)}`;
}

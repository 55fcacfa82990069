const known = new WeakSet<Element>();
const passwordWords = /pass ?(word|code|phrase)|passwd|\bpwd\b/i;
const otherWords = /pass[a-z]*[-_ ]?(hint|reset|question|policy|length)|e-?mail|user ?name/i;

/** "Show password" makes a text field of it, and it stays a password field all the same. */
export function rememberPasswordField(element: Element): void {
  known.add(element);
}

/** Call it before anything near the element is clicked. */
export function rememberPasswordFieldsNear(element: Element): void {
  const roots = [element.getRootNode() as ParentNode, element.shadowRoot];
  for (const root of roots)
    for (const field of root?.querySelectorAll('input[type=password]') ?? []) known.add(field);
}

/** Whether a field shows dots in place of its text. */
export const isMasked = (field: HTMLInputElement | HTMLTextAreaElement): boolean =>
  field.type === 'password' ||
  /disc|circle|square/.test(getComputedStyle(field).getPropertyValue('-webkit-text-security'));

export function isPasswordField(
  field: HTMLInputElement | HTMLTextAreaElement,
  label: string,
): boolean {
  const words = `${field.name} ${field.id} ${label}`;
  return (
    known.has(field) ||
    isMasked(field) ||
    /(current|new)-password/.test(field.getAttribute('autocomplete') ?? '') ||
    (field.type === 'text' && passwordWords.test(words) && !otherWords.test(words))
  );
}

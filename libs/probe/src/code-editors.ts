// Code editors keep their text in a model of their own, and draw only the lines that are in view.

interface Make {
  root: string;
  /** What takes the keys. */
  input: string;
  line: string;
}

const makes: Make[] = [
  {
    root: '.monaco-editor',
    input: '.native-edit-context, textarea.inputarea',
    line: '.view-lines > .view-line',
  },
  { root: '.cm-editor', input: '.cm-content', line: '.cm-line' },
  {
    root: '.CodeMirror',
    input: ':scope > div > textarea, .CodeMirror-code[contenteditable]',
    line: '.CodeMirror-code .CodeMirror-line',
  },
  { root: '.ace_editor', input: '.ace_text-input', line: '.ace_text-layer .ace_line' },
];
const anyRoot = makes.map(({ root }) => root).join(', ');
const anyField = 'input, textarea, select, button, [contenteditable]';
// What an editor draws among the text: hints, suggestions and the marks for white space.
const notText =
  '.cm-placeholder, .cm-widgetBuffer, [contenteditable=false], .ace_invisible, .ace_ghost_text, [class*=ghost-text], [cm-text=""]';

export interface CodeEditor {
  root: Element;
  input: HTMLElement;
  make: Make;
}

function rootFor(element: Element): Element | undefined {
  const around = element.closest(anyRoot);
  if (around) return around;
  // CodeMirror 5 hides the text area that it stands in for, which is what a label names.
  const next = element.nextElementSibling;
  if (element.matches('textarea') && !element.checkVisibility() && next?.matches('.CodeMirror'))
    return next;
  const inner = element.matches(`html, body, ${anyField}`) ? null : element.querySelector(anyRoot);
  const isAlone =
    inner &&
    [...element.querySelectorAll(anyField)].every(
      (field) => inner.contains(field) || !field.checkVisibility(),
    );
  return isAlone && element.querySelectorAll(anyRoot).length === 1 ? inner : undefined;
}

/** The editor that an element is a part of, or that is the only control in it. */
export function editorOf(element: Element): CodeEditor | undefined {
  const root = rootFor(element);
  const make = makes.find((each) => root?.matches(each.root));
  const input = make && root?.querySelector(make.input);
  if (!root || !make || !(input instanceof HTMLElement)) return undefined;
  // Its search box is an ordinary field.
  const isOther = root.contains(element) && element !== input && element.matches(anyField);
  return isOther ? undefined : { root, input, make };
}

function textOf(node: Node): string {
  if (!(node instanceof Element)) return node.textContent ?? '';
  return node.matches(notText) ? '' : [...node.childNodes].map(textOf).join('');
}

/** A `type` step fails if an editor adds to its text, so such a key is recorded as a `press`. */
export const mayBeClosedIn = (element: Element, character: string): boolean =>
  /^[([{<>"'`]$/.test(character) && editorOf(element) !== undefined;

/** The lines that are drawn. A long one may be broken, and a tab is drawn as spaces. */
export function drawnText({ root, make }: CodeEditor): string {
  return [...root.querySelectorAll(make.line)]
    .map((line) => ({ top: line.getBoundingClientRect().top, text: textOf(line) }))
    .toSorted((a, b) => a.top - b.top)
    .map(({ text }) => text.replaceAll('\u00A0', ' ').replaceAll(/[\u200B\u200C]/g, ''))
    .join('\n');
}

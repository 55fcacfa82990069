// Changes to a page's own elements. `edit` runs in the page.
const digits = ['86', '38', '08', '56', '17', '98', '60', '23'];
const withDigits = (size) =>
  digits.map(([from, to]) => ({ on: 'text', size, texts: [`4${from}2`, `4${to}2`] }));
const styled = (on, ...pairs) => pairs.map((styles) => ({ on, styles }));
const moves = (pixels) => [
  ['translate: 0 0', `translate: ${pixels}px 0`],
  ['translate: 0 0', `translate: 0 ${pixels}px`],
];
const each = (property, ...pairs) => pairs.map((pair) => pair.map((to) => `${property}: ${to}`));
const outlined = (width, ...pairs) =>
  each('outline', ...pairs.map((pair) => pair.map((to) => `${width}px solid ${to}`))).map((pair) =>
    pair.map((style) => `${style}; outline-offset: -3px`),
  );
const icons = (...pairs) => pairs.map((texts) => ({ on: 'text', size: 12, texts }));

/** Each has a state before and a state after, which a person can tell apart. */
export const edits = {
  'one digit': withDigits(),
  'one digit of 9 or 10 px': [...withDigits(9), ...withDigits(10)],
  'one pale digit': withDigits(11).map((one) => ({
    ...one,
    styles: Array(2).fill('color: #bbb; background: #fff'),
  })),
  'one digit in a paragraph': withDigits(11).map((one) => ({
    ...one,
    texts: one.texts.map(
      (number) => `Your seats are held for\nbooking ${number} until the\nevening of the show`,
    ),
    styles: Array(2).fill('white-space: pre; line-height: 1.2'),
  })),
  punctuation: [
    { on: 'text', texts: ['1.250', '1,250'] },
    { on: 'text', texts: ['a: b', 'a; b'] },
    { on: 'text', texts: ['cafe', 'café'] },
  ],
  'small icon': icons(['▲', '▼'], ['☐', '☑'], ['★', '☆'], ['⊕', '⊖']),
  'move by 2 px': [...styled('text', ...moves(2)), ...styled('box', ...moves(2))],
  'move by 1 px': [...styled('text', ...moves(1)), ...styled('box', ...moves(1))],
  'pale fill': styled(
    'box',
    ...each(
      'background',
      ['#fff', '#fafafa'],
      ['#f0fdf4', '#fef2f2'],
      ['#f3f4f6', '#eff6ff'],
      ['linear-gradient(#fff, #eee)', 'linear-gradient(#fff, #ddd)'],
    ),
  ),
  'text colour': styled(
    'text',
    ...each('color', ['#333', '#666'], ['#222', '#22a'], ['#c22', '#282'], ['#777', '#999']),
  ),
  'colour of one character': [
    ['●', '#2a2', '#c22'],
    ['✓', '#999', '#28d'],
    ['7', '#222', '#b22'],
    ['★', '#fb0', '#f80'],
  ].map(([text, ...pair]) => ({ on: 'text', texts: [text, text], styles: each('color', pair)[0] })),
  'text style': styled(
    'text',
    ...each('font-weight', [400, 700]),
    ...each('text-decoration', ['none', 'underline']),
    ...each('opacity', [1, 0.7]),
  ),
  'border or shadow': styled(
    'box',
    ...outlined(1, ['#ddd', '#bbb'], ['#ccc', '#9bd'], ['#0000', '#0001']),
    ...each('box-shadow', ['none', 'inset 0 0 12px #0003']),
    ['2px', '8px'].map((radius) => `background: #58c; border-radius: ${radius}`),
  ),
};

/** Puts the `turn`th suitable element in one of an edit's two states, and gives its box. */
export function edit({ on, size, texts, styles, side, turn }) {
  globalThis.undoEdit?.();
  const isInView = (element, box) =>
    box.left >= 0 &&
    box.top >= 0 &&
    box.right <= innerWidth &&
    box.bottom <= innerHeight &&
    [0.1, 0.5, 0.9].every((part) =>
      element.contains(
        document.elementFromPoint(box.x + box.width * part, box.y + box.height * part),
      ),
    );
  const textOf = (element) =>
    [...element.childNodes].find((node) => node.nodeType === 3 && node.data.trim().length > 2);
  const all = [...document.body.querySelectorAll('*')].filter(
    (element) =>
      element instanceof HTMLElement &&
      element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
      !element.isContentEditable,
  );
  globalThis.editable ??= {
    text: all.filter((element) => {
      if (!textOf(element)) return false;
      const range = new Range();
      range.selectNode(textOf(element));
      const box = range.getBoundingClientRect();
      return box.width > 25 && box.height > 8 && isInView(element, box);
    }),
    box: all.filter((element) => {
      const box = element.getBoundingClientRect();
      const { display } = getComputedStyle(element);
      const fits = box.width > 50 && box.height > 20 && box.height < 200;
      return fits && display !== 'inline' && element.innerText.trim() && isInView(element, box);
    }),
  };
  const pool = globalThis.editable[on];
  if (pool.length === 0) return undefined;
  let element = pool[(turn * 7) % pool.length];
  if (on === 'text') {
    const text = textOf(element);
    element = document.createElement('edited-text');
    element.textContent = texts?.[side] ?? text.data;
    element.style.cssText = `display: inline-block; ${size ? `font-size: ${size}px` : ''}`;
    text.replaceWith(element);
    globalThis.undoEdit = () => element.replaceWith(text);
  } else {
    const style = element.style.cssText;
    globalThis.undoEdit = () => (element.style.cssText = style);
  }
  element.style.cssText += styles?.[side] ?? '';
  return element.getBoundingClientRect().toJSON();
}

// Views, and the page source and the picture that are made from them.
import sharp from 'sharp';

export interface View {
  class: string;
  /** x, y, width and height. */
  box: number[];
  id?: string;
  text?: string;
  description?: string;
  hint?: string;
  password?: boolean;
  /** It repeats what was typed into a field. */
  echoes?: boolean;
  checked?: boolean;
  disabled?: boolean;
  focused?: boolean;
  children?: View[];
  onTap?: () => void;
  onLongPress?: () => void;
  /** Takes how far the finger moved, and gives false to leave that to the views around it. */
  onSwipe?: (x: number, y: number) => unknown;
  scrollable?: boolean;
  onText?: (text: string) => void;
  onEnter?: () => void;
}

export const flat = (view: View): View[] => [view, ...(view.children ?? []).flatMap(flat)];

const escaped = (text: unknown) =>
  String(text).replaceAll(/[&<>"\n]/g, (character) => `&#${character.charCodeAt(0)};`);

const shownText = ({ text = '', password, hint = '' }: View) =>
  (password ? '•'.repeat(text.length) : text) || hint;

export function sourceOf(root: View, owner: string): string {
  function node(view: View, index: number) {
    const [x, y, width, height] = view.box;
    const name = view.class.includes('.') ? view.class : `android.widget.${view.class}`;
    const attributes = {
      index,
      package: owner,
      class: name,
      text: shownText(view),
      'resource-id': view.id && (view.id.includes(':') ? view.id : `${owner}:id/${view.id}`),
      'content-desc': view.description,
      checkable: view.checked !== undefined,
      checked: view.checked ?? false,
      clickable: Boolean(view.onTap ?? view.onText),
      enabled: !view.disabled,
      focused: view.focused ?? false,
      'long-clickable': Boolean(view.onLongPress),
      password: view.password ?? false,
      scrollable: view.scrollable ?? false,
      selected: false,
      bounds: `[${x},${y}][${x + width},${y + height}]`,
      displayed: true,
      hint: view.hint,
      'showing-hint': view.hint && !view.text,
    };
    const written = Object.entries(attributes)
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => ` ${key}="${escaped(value)}"`);
    return `<${name}${written.join('')}>${(view.children ?? []).map(node).join('')}</${name}>`;
  }
  const [, , width, height] = root.box;
  return `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>
<hierarchy index="0" class="hierarchy" rotation="${Number(width > height)}" width="${width}" height="${height}">${node(root, 0)}</hierarchy>`;
}

let last = { svg: '', png: Promise.resolve(Buffer.alloc(0)) };

/** What was typed is red, so that a test can tell whether it was painted over. */
export function pictureOf(root: View): Promise<Buffer> {
  const shapes = flat(root).map((view) => {
    const [x, y, width, height] = view.box;
    const fill = view.checked
      ? '#9d9'
      : view.onText
        ? '#eee'
        : /Button/.test(view.class)
          ? '#cdf'
          : 'none';
    const words = `<text x="${x + 10}" y="${y + height / 2 + 8}" font-size="24" font-family="sans-serif" fill="${(view.onText || view.echoes) && view.text ? '#f00' : '#000'}">${escaped(shownText(view))}</text>`;
    return `<rect x="${x}" y="${y}" width="${width}" height="${height}" rx="8" fill="${fill}"/>${words}`;
  });
  const [, , width, height] = root.box;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="${height}"><rect width="100%" height="100%" fill="#fff"/>${shapes.join('')}</svg>`;
  if (svg !== last.svg) last = { svg, png: sharp(Buffer.from(svg)).png().toBuffer() };
  return last.png;
}

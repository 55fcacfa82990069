// A device's screen as a tree, from Appium's page source or from `uiautomator dump`.
import type { Box, Point } from '@matinee/replay';
import { Parser } from 'htmlparser2';

export interface View {
  parent?: View;
  children: View[];
  /** Its place among its siblings, and theirs above it, such as `0.2.1`. */
  path: string;
  className: string;
  package: string;
  id: string;
  /** Never a field's hint. */
  text: string;
  description: string;
  hint: string;
  box: Box;
  attributes: Record<string, string>;
}

export interface Screen {
  /** In the order in which they are drawn. */
  views: View[];
  box: Box;
  /** Two screens that look the same have the same. */
  source: string;
  /** The origin of the app in front, if the allowlist has kept its views out. */
  withheld?: string;
}

export const collapse = (text: string): string => text.replaceAll(/\s+/g, ' ').trim();

export const is = (view: View, state: string): boolean => view.attributes[state] === 'true';

function boxIn(bounds = ''): Box {
  const [x = 0, y = 0, right = 0, bottom = 0] = (bounds.match(/-?\d+/g) ?? []).map(Number);
  return { x, y, width: Math.max(0, right - x), height: Math.max(0, bottom - y) };
}

function viewOf(tag: string, attributes: Record<string, string>, path: string): View {
  const { text = '', hint = '' } = attributes;
  // Older servers don't say that an empty field reports its hint as its text.
  const showsHint = (attributes['showing-hint'] ?? String(hint === text)) === 'true';
  return {
    children: [],
    path,
    className: attributes.class ?? tag,
    package: attributes.package ?? '',
    id: attributes['resource-id'] ?? '',
    text: showsHint ? '' : text,
    description: attributes['content-desc'] ?? '',
    hint: hint || (showsHint ? text : ''),
    box: boxIn(attributes.bounds),
    attributes,
  };
}

export function parseScreen(source: string): Screen {
  const views: View[] = [];
  const open: View[] = [];
  let top: Record<string, string> | undefined;
  let windows = 0;
  const handlers = {
    onopentag(tag: string, attributes: Record<string, string>): void {
      if (!top && tag === 'hierarchy') return void (top = attributes);
      const parent = open.at(-1);
      const path = parent ? `${parent.path}.${parent.children.length}` : String(windows++);
      const view = { ...viewOf(tag, attributes, path), parent };
      parent?.children.push(view);
      views.push(view);
      open.push(view);
    },
    onclosetag: (): unknown => open.pop(),
  };
  new Parser(handlers, { xmlMode: true }).end(source);
  if (!top) throw new Error("This is not a screen's tree: it has no <hierarchy>");
  // What is missing from it would count as hidden.
  if (views.length > 0 && !source.includes('</hierarchy>'))
    throw new Error("The screen's tree was cut short");
  const reach = (end: (box: Box) => number): number =>
    views.reduce((most, { box }) => Math.max(most, end(box)), 0);
  const width = Math.max(
    Number(top.width ?? 0),
    reach((box) => box.x + box.width),
  );
  const height = Math.max(
    Number(top.height ?? 0),
    reach((box) => box.y + box.height),
  );
  return { views, box: { x: 0, y: 0, width, height }, source };
}

/** A view, then each of its ancestors. */
export function lineOf(view: View): View[] {
  return view.parent ? [view, ...lineOf(view.parent)] : [view];
}

export const descendantsOf = ({ children }: View): View[] =>
  children.flatMap((child) => [child, ...descendantsOf(child)]);

export const isWithin = (view: View, container: View): boolean =>
  view === container || view.path.startsWith(`${container.path}.`);

export const isShown = ({ attributes, box }: View): boolean =>
  attributes.displayed !== 'false' && box.width > 0 && box.height > 0;

export const holds = ({ box }: Pick<View, 'box'>, { x, y }: Point): boolean =>
  x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;

export const middleOf = ({ x, y, width, height }: Box): Point => ({
  x: Math.floor(x + width / 2),
  y: Math.floor(y + height / 2),
});

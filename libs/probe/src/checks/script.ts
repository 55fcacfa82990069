import {
  type LocalElement,
  type PageScripts,
  scriptGlobal,
  type ScriptName,
} from '@matinee/checks/page';
import { type Probe, probeGlobal } from '../protocol.ts';
import { preview } from '../text.ts';
import { descendantsOf } from '../tree.ts';

const probe = (): Probe => Reflect.get(globalThis, probeGlobal) as Probe;

export const refOf = (element: Element): string => probe().refOf(element as never);
export const elementOf = (ref: string): Element | undefined =>
  probe().elementOf(ref) as Element | undefined;

export function publish<Name extends ScriptName>(name: Name, script: PageScripts[Name]): void {
  Object.defineProperty(globalThis, scriptGlobal(name), { value: script, configurable: true });
}

export const allElements = (): Element[] => [...descendantsOf(document.documentElement)];

/** Rejects for a document in which a check would find nothing wrong, because it is no page. */
export function requirePage(): void {
  if (location.protocol === 'chrome-error:') throw new Error('the browser shows its error page');
  if (window === top && location.href === 'about:blank' && !document.body?.hasChildNodes())
    throw new Error('no page is open in this tab');
}

function selectorOf(element: Element): string {
  const root = element.getRootNode() as Document | ShadowRoot;
  const host = root instanceof ShadowRoot ? `${selectorOf(root.host)} ` : '';
  // A form's fields can shadow its own properties.
  const id = `#${CSS.escape(element.getAttribute('id') ?? '')}`;
  if (id.length > 1 && id.length < 100 && root.querySelectorAll(id).length === 1) return host + id;
  const tag = CSS.escape(element.localName);
  if (element.matches('html, body')) return tag;
  const twins = [...(element.parentNode?.childNodes ?? [])].filter(
    ({ nodeName }) => nodeName === element.nodeName,
  );
  const own = twins.length > 1 ? `${tag}:nth-of-type(${twins.indexOf(element) + 1})` : tag;
  return element.parentElement ? `${selectorOf(element.parentElement)} > ${own}` : host + own;
}

export function describe(element: Element): LocalElement {
  const { x, y, width, height } = element.getBoundingClientRect();
  const hasBox = width > 0 && height > 0 && element !== document.documentElement;
  return {
    preview: preview(element),
    // Its end still finds it, though perhaps not alone.
    selector: selectorOf(element).split(' > ').slice(-25).join(' > '),
    box: hasBox ? { x, y, width, height } : undefined,
  };
}

import { clip, collapse } from '@matinee/basics';
import type { Control } from '@matinee/checks/page';
import { isElementVisible } from 'ivya/utils';
import { nameOf, roleOf } from '../authoring/subjects.ts';
import { isEnabled, kindOf } from '../controls.ts';
import { visibleText, withoutIcons } from '../text.ts';
import { descendantsOf, lineOf } from '../tree.ts';
import { describeForm, groupAround, isField, isSubmitter, ownerOf, partsOf } from './forms.ts';
import { allElements, describe, refOf } from './script.ts';
import { buttonSelector, PageOutline } from './surroundings.ts';

const maxOfKind = 300;
const tellingAttribute =
  /^(id|class|name|src|icon|onclick|onsubmit|(xlink:)?href|data-(test-?id|action|icon|lucide|cy|command|op)|(ng|wire|x-on|v-on|phx)[:-](click|submit).*)$/;
// In a handler, these are the browser's own words, and not the app's.
const domCall = /\.(remove(Child|Attribute|EventListener|Class)?|send(Beacon)?)\(/g;
const declaredRequest = /^(?:data-)?hx-(get|post|put|patch|delete)$/;

/** The control, the hosts of the shadow roots that it is in, and its content. */
function piecesOf(control: Element): Element[] {
  const root = control.getRootNode();
  const isWrapped = root instanceof ShadowRoot && root.querySelectorAll('button, a').length === 1;
  return [control, ...(isWrapped ? [root.host] : []), ...descendantsOf(control)].slice(0, 30);
}

const markupOf = (pieces: Element[]): string =>
  pieces
    .flatMap((piece) => [...piece.attributes])
    .filter(({ name, value }) => tellingAttribute.test(name) && !value.startsWith('data:'))
    // A utility class such as `disabled:opacity-50` or `btn-block` says nothing of the action.
    .map(({ name, value }) => (name === 'class' ? value.replaceAll(/\S*[:[]\S*/g, '') : value))
    .join(' ')
    .replaceAll(domCall, '')
    .slice(0, 2000);

function requestsOf(control: Element, form: HTMLFormElement | undefined): Control['requests'] {
  const requests: Control['requests'] = [];
  const add = (method: string | null | undefined, url: string): void =>
    void requests.push({
      method: (method ?? 'GET').toUpperCase(),
      url: URL.parse(url, document.baseURI)?.href ?? url,
    });
  const link = lineOf(control).find((each) => each.matches('a[href]'));
  const method = control.getAttribute('data-turbo-method') ?? control.getAttribute('data-method');
  if (link) add(method, link.getAttribute('href') ?? '');
  if (form)
    add(
      control.getAttribute('formmethod') ?? form.getAttribute('method'),
      control.getAttribute('formaction') ?? form.getAttribute('action') ?? '',
    );
  for (const { name, value } of [...control.attributes, ...(form?.attributes ?? [])]) {
    const verb = declaredRequest.exec(name)?.[1];
    if (verb ?? /^data-(url|href)$/.test(name)) add(verb ?? method, value);
  }
  return requests;
}

/** The form that a button sends, or the fields that it stands beside. */
function formOf(button: Element): Element | undefined {
  const owner = ownerOf(button);
  if (!owner) return groupAround(button);
  return isSubmitter(button) || !partsOf(owner).some(isSubmitter) ? owner : undefined;
}

function describeControl(control: Element, kind: Control['kind'], outline: PageOutline): Control {
  const pieces = piecesOf(control);
  const form = kind === 'link' ? undefined : kind === 'enter' ? ownerOf(control) : formOf(control);
  const real = form instanceof HTMLFormElement ? form : undefined;
  const captions = pieces.flatMap((piece) =>
    ['title', 'alt', 'aria-label', 'data-tooltip'].flatMap(
      (name) => piece.getAttribute(name) ?? [],
    ),
  );
  return {
    ref: refOf(control),
    kind,
    name: clip(withoutIcons(nameOf(control)), 150),
    captions: [collapse(control.textContent), visibleText(control).shown, ...captions].map((text) =>
      text.slice(0, 500),
    ),
    markup: [
      markupOf(pieces),
      control.matches('[type=reset]') ? 'reset' : '',
      real?.getAttribute('id'),
      real?.getAttribute('onsubmit'),
    ].join(' '),
    ...outline.around(control),
    language:
      lineOf(control)
        .find((each) => each.hasAttribute('lang'))
        ?.getAttribute('lang') ?? '',
    requests: requestsOf(control, real),
    asksFirst: [control, real].some((each) =>
      each?.matches('[data-confirm], [data-turbo-confirm], [hx-confirm]'),
    ),
    form: form && describeForm(form, control),
    element: describe(control),
  };
}

/** Enter presses a form's first submit button, even a hidden one, so it is only for a form with none. */
function enterField(form: Element): Element[] {
  const parts = partsOf(form);
  if (parts.some((part) => isSubmitter(part) || roleOf(part) === 'button')) return [];
  return parts
    .filter((part) => isField(part) && part.localName === 'input' && kindOf(part) === 'text')
    .slice(-1);
}

export function controls(): Control[] {
  const elements = allElements();
  const outline = new PageOutline();
  const modal = elements.findLast((each) => each.matches('dialog:modal'));
  const usable = (element: Element): boolean =>
    isElementVisible(element) &&
    isEnabled(element) &&
    !lineOf(element).some((each) => each.hasAttribute('inert')) &&
    (!modal || lineOf(element).includes(modal));
  const described = (kind: Control['kind'], found: Element[]): Control[] =>
    found
      .filter(usable)
      .slice(0, maxOfKind)
      .map((element) => describeControl(element, kind, outline));
  const isButton = (element: Element): boolean =>
    element.matches(buttonSelector) && kindOf(element) === undefined;
  return [
    ...described('button', elements.filter(isButton)),
    ...described('enter', elements.filter((each) => each.matches('form')).flatMap(enterField)),
    ...described(
      'link',
      elements.filter((each) =>
        each.matches('a[href]:not([download], [target=_blank], [role=button])'),
      ),
    ),
  ];
}

// Runs in the page's own world, before its scripts, in an engine that has no layout.
import { beaconType, dialogPath, type Relayed, relayEvent } from './protocol.ts';

const Request = XMLHttpRequest;
const { stringify, parse } = JSON;
const { apply } = Reflect;
const send = fetch;

/**
 * The engine would dismiss a dialog before the driver hears of it. So each asks the driver instead,
 * with a request that holds the page still until it is answered.
 */
function ask(
  kind: string,
  message: unknown = '',
  defaultText: unknown = '',
): { accept: boolean; text: string } {
  const request = new Request();
  // A frame with no address of its own has no origin to ask at.
  request.open(
    'POST',
    `${origin.startsWith('http') ? origin : 'http://matinee.invalid'}${dialogPath}`,
    false,
  );
  request.send(stringify({ kind, message: String(message), defaultText: String(defaultText) }));
  return parse(request.responseText) as { accept: boolean; text: string };
}

window.alert = (message) => void ask('alert', message);
window.confirm = (message) => ask('confirm', message).accept;
window.prompt = (message, defaultText) => {
  const { accept, text } = ask('prompt', message, defaultText);
  return accept ? text : null;
};

// The engine's own sends nothing.
navigator.sendBeacon = (url, body) => {
  const headers = { accept: beaconType };
  send(url, { method: 'POST', headers, body, mode: 'no-cors', credentials: 'include' }).catch(
    () => {},
  );
  return true;
};

// Its pop-ups are never shown, so nothing else would count them.
window.open = new Proxy(Reflect.get(window, 'open'), {
  apply(open, _self, given) {
    ask('pop-up');
    return apply(open, window, given) as unknown;
  },
});

// It can't move the focus into a frame, where keys would then go astray.
const frameFocus = (): void => void ask('frame focus');
const windowOf =
  Object.getOwnPropertyDescriptor(HTMLIFrameElement.prototype, 'contentWindow') ?? {};
if (window !== top) window.focus = frameFocus;
Object.defineProperty(HTMLIFrameElement.prototype, 'contentWindow', {
  ...windowOf,
  get(this: HTMLIFrameElement) {
    const inner = windowOf.get?.call(this) as Window | null;
    if (inner && !('document' in inner)) Reflect.set(inner, 'focus', frameFocus);
    return inner;
  },
});

// It has no clipboard, so a page that copies or pastes would fail for no fault of its own.
const useClipboard = (): void => void ask('clipboard');
function Clipboard(): void {}
for (const method of ['read', 'readText', 'write', 'writeText'])
  Reflect.set(Clipboard.prototype as object, method, useClipboard);
Object.assign(window, { Clipboard });
Object.defineProperty(navigator, 'clipboard', {
  configurable: true,
  value: Object.create(Clipboard.prototype as object),
});

// It gives a frame of another site the same storage as that site has in a tab of its own.
function isInAnotherSite(): boolean {
  try {
    return top?.location.hostname !== location.hostname && location.hostname !== '';
  } catch {
    return true;
  }
}
for (const name of window !== top && isInAnotherSite() ? ['localStorage', 'indexedDB'] : [])
  Object.defineProperty(window, name, { get: () => void ask('partitioned storage') });

// Its click leaves a box partly checked.
addEventListener(
  'click',
  ({ target }) => target instanceof HTMLInputElement && (target.indeterminate = false),
  true,
);

// It fires these two, but knows no handler property or attribute for them.
for (const type of ['mouseenter', 'mouseleave'])
  addEventListener(
    type,
    (event) => {
      const { target } = event;
      if (!(target instanceof Element)) return;
      const code = target.getAttribute(`on${type}`);
      // oxlint-disable-next-line typescript/no-implied-eval -- The attribute is the page's own code.
      const written = code && new Function('event', code);
      const handler: unknown = Reflect.get(target, `on${type}`) ?? written;
      if (typeof handler === 'function') apply(handler, target, [event]);
    },
    true,
  );

// Its modal dialogs leave the focus behind them.
const modals = new Set<unknown>();
const showModal = Reflect.get(HTMLDialogElement.prototype, 'showModal');
HTMLDialogElement.prototype.showModal = function (): void {
  const before = document.activeElement;
  showModal.call(this);
  modals.add(this);
  this.addEventListener('close', () => this.open || modals.delete(this));
  if (!(before instanceof HTMLElement) || this.contains(document.activeElement)) return;
  before.blur();
  (
    this.querySelector<HTMLElement>('[autofocus]') ??
    this.querySelector<HTMLElement>('a[href], button, input, select, textarea')
  )?.focus();
  this.addEventListener('close', () => before.focus(), { once: true });
};

const kinds = { Event, CustomEvent, KeyboardEvent, MouseEvent, PointerEvent };
const own = (
  prototype: object,
  name: string,
): ((self: unknown, ...given: unknown[]) => unknown) => {
  const method = Reflect.get(prototype, name) as () => unknown;
  return (self, ...given) => apply(method, self, given) as unknown;
};
const pathOf = own(Event.prototype, 'composedPath');
const dispatch = own(EventTarget.prototype, 'dispatchEvent');
const methods = {
  focus: own(HTMLElement.prototype, 'focus'),
  blur: own(HTMLElement.prototype, 'blur'),
  requestSubmit: own(HTMLFormElement.prototype, 'requestSubmit'),
};

// See `relay` in gaps.ts.
addEventListener(
  relayEvent,
  (event) => {
    event.stopImmediatePropagation();
    const target = (pathOf(event) as unknown[])[0];
    const relayed = parse((event as CustomEvent<string>).detail) as Relayed;
    if ('method' in relayed) {
      if (relayed.method !== 'isModal') methods[relayed.method](target);
      else if (modals.has(target)) event.preventDefault();
    } else if (!dispatch(target, new kinds[relayed.kind](relayed.type, relayed.init)))
      event.preventDefault();
  },
  true,
);

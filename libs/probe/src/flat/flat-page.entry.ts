// Runs in the page's own world, before its scripts, in an engine that has no layout.
import { dialogPath, type Relayed, relayEvent } from './protocol.ts';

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
  send(url, { method: 'POST', body, mode: 'no-cors', credentials: 'include' }).catch(() => {});
  return true;
};

// Its pop-ups are never shown, so nothing else would count them.
window.open = new Proxy(Reflect.get(window, 'open'), {
  apply(open, _self, given) {
    ask('pop-up');
    return apply(open, window, given) as unknown;
  },
});

if (window !== top) window.focus = () => void ask('frame focus');

const kinds = { Event, KeyboardEvent, MouseEvent, PointerEvent };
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
    if ('method' in relayed) methods[relayed.method](target);
    else if (!dispatch(target, new kinds[relayed.kind](relayed.type, relayed.init)))
      event.preventDefault();
  },
  true,
);

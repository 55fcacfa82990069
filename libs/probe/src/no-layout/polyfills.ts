// Gives this world what the engine leaves out. The page's own world is not touched.
import { isNativeField } from '../controls.ts';
import { type Relayed, relayEvent } from './protocol.ts';
import { isSurelyEmpty } from './styles.ts';

const madeUpSize = 5;
const dispatch = Reflect.get(EventTarget.prototype, 'dispatchEvent');

/**
 * The engine gives a page's handlers the objects, and the globals, of the world that set them off.
 * So whatever fires an event is done from the page's world. Gives false if the event was cancelled.
 */
export function relay(target: EventTarget, relayed: Relayed): boolean {
  const init = { detail: JSON.stringify(relayed), bubbles: true, cancelable: true, composed: true };
  return dispatch.call(target, new CustomEvent(relayEvent, init));
}

function relayEvents(): void {
  for (const method of ['focus', 'blur'] as const)
    HTMLElement.prototype[method] = function (): void {
      relay(this, { method });
    };
  EventTarget.prototype.dispatchEvent = function (event): boolean {
    const { type, bubbles, composed, detail } = event as CustomEvent<unknown>;
    const kind = detail === undefined ? 'Event' : 'CustomEvent';
    return relay(this, { kind, type, init: { bubbles, composed, detail } });
  };
}

/** In the same way, listeners here get the page's objects, which equal none of ours. */
function adoptEvents(): void {
  const listen = addEventListener.bind(window);
  const pathOf = Reflect.get(Event.prototype, 'composedPath');
  const adopted = (event: Event): Event =>
    ({
      type: event.type,
      isTrusted: event.isTrusted,
      data: (event as InputEvent).data,
      detail: (event as CustomEvent<unknown>).detail,
      composedPath: () => pathOf.call(event),
      preventDefault: () => event.preventDefault(),
      stopImmediatePropagation: () => event.stopImmediatePropagation(),
    }) as unknown as InputEvent;
  Reflect.set(
    globalThis,
    'addEventListener',
    (type: string, listener: EventListener, options?: AddEventListenerOptions) =>
      listen(type, (event) => listener(adopted(event)), options),
  );
}

function correctBoxes(): void {
  const madeUpBox = Reflect.get(Element.prototype, 'getBoundingClientRect');
  Element.prototype.getBoundingClientRect = function (): DOMRect {
    if (isSurelyEmpty(this)) return new DOMRect();
    const box = madeUpBox.call(this);
    // A tiny field is taken for one that never shows its text, which would then go unchecked.
    return isNativeField(this) && box.width === madeUpSize
      ? new DOMRect(box.x, box.y, 150, box.height)
      : box;
  };
}

function limitLengths(): void {
  addEventListener(
    'beforeinput',
    (event) => {
      const [field] = event.composedPath();
      if (!(field instanceof Element) || !isNativeField(field) || !event.data) return;
      const kept = field.value.length - ((field.selectionEnd ?? 0) - (field.selectionStart ?? 0));
      if (field.maxLength >= 0 && kept + event.data.length > field.maxLength)
        event.preventDefault();
    },
    { capture: true },
  );
}

export function fillGaps(): void {
  Object.defineProperty(HTMLElement.prototype, 'isContentEditable', {
    get(this: HTMLElement) {
      const host = this.closest('[contenteditable]');
      return host !== null && host.getAttribute('contenteditable') !== 'false';
    },
  });
  relayEvents();
  adoptEvents();
  correctBoxes();
  limitLengths();
}

// Firefox's remote pointer starts a native drag and moves it, but never drops it. This ends it.
import { type Dragged, type NativeDrag, nativeDragGlobal } from './protocol.ts';

let start: { source: EventTarget; event: DragEvent; dragged: Dragged } | undefined;
let over: { target: EventTarget; event: DragEvent } | undefined;

addEventListener(
  'dragstart',
  (event) => {
    const path = event.composedPath();
    // The data can be read only during the event, and a handler may stop it anywhere on its way.
    const read = (): void => {
      const { dataTransfer: data } = event;
      const items = [...(data?.types ?? [])].map((type): [string, string] => [
        type,
        data?.getData(type) ?? '',
      ]);
      start = {
        source: path[0] ?? document,
        event,
        dragged: { items, effectAllowed: data?.effectAllowed ?? 'all' },
      };
    };
    for (const part of path) part.addEventListener('dragstart', read, { once: true });
    setTimeout(() => path.forEach((part) => part.removeEventListener('dragstart', read)));
  },
  true,
);
addEventListener(
  'dragover',
  (event) => (over = { target: event.composedPath()[0] ?? document, event }),
  true,
);
addEventListener('dragleave', () => (over = undefined), true);
addEventListener('keydown', ({ key }) => key === 'Escape' && (over = undefined), true);
addEventListener('dragend', () => (start = over = undefined), true);

function send(
  target: EventTarget,
  type: string,
  { items, effectAllowed }: Dragged,
  isDropped: boolean,
): void {
  const dataTransfer = new DataTransfer();
  for (const [format, data] of items) dataTransfer.setData(format, data);
  dataTransfer.effectAllowed = effectAllowed as DataTransfer['effectAllowed'];
  const effect = /^(copy|link)$/.test(effectAllowed) ? (effectAllowed as 'copy') : 'move';
  dataTransfer.dropEffect = isDropped ? effect : 'none';
  const { clientX, clientY, screenX, screenY } = over?.event ?? {};
  const init = { dataTransfer, clientX, clientY, screenX, screenY, bubbles: true, composed: true };
  target.dispatchEvent(new DragEvent(type, { ...init, cancelable: type === 'drop' }));
}

const nativeDrag: NativeDrag = {
  dragged: () => (start?.event.defaultPrevented ? undefined : start?.dragged),
  drop(dragged) {
    if (!over?.event.defaultPrevented) return false;
    send(over.target, 'drop', dragged, true);
    return true;
  },
  end(isDropped) {
    if (start) send(start.source, 'dragend', start.dragged, isDropped);
    start = over = undefined;
  },
};

Object.defineProperty(globalThis, nativeDragGlobal, { value: nativeDrag, configurable: true });

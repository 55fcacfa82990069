// WebDriver's pointer starts a native drag, but the system that would carry it on never sees that
// pointer. So from the real start on, the drag's events are made here.
import { tell } from './messages.ts';

interface Drag {
  source: EventTarget;
  dataTransfer: DataTransfer;
  over?: Element;
  isAccepted: boolean;
}

let drag: Drag | undefined;

function fire(type: string, at: EventTarget, { dataTransfer }: Drag, from?: MouseEvent): boolean {
  const { clientX, clientY, screenX, screenY, altKey, ctrlKey, metaKey, shiftKey } = from ?? {};
  const pointer = { clientX, clientY, screenX, screenY, altKey, ctrlKey, metaKey, shiftKey };
  const init = { ...pointer, dataTransfer, bubbles: true, cancelable: true, composed: true };
  return !at.dispatchEvent(new DragEvent(type, init));
}

function elementAt({ clientX, clientY }: MouseEvent): Element | undefined {
  let element = document.elementFromPoint(clientX, clientY);
  for (
    let inner;
    (inner = element?.shadowRoot?.elementFromPoint(clientX, clientY));
    element = inner
  )
    if (inner === element) break;
  return element ?? undefined;
}

function start(event: DragEvent): void {
  const [source] = event.composedPath();
  if (!event.isTrusted || !source) return;
  event.stopImmediatePropagation();
  event.preventDefault();
  if (drag) return;
  const dataTransfer = new DataTransfer();
  // One that a script made ignores what is written to these.
  for (const [name, value] of [
    ['effectAllowed', 'uninitialized'],
    ['dropEffect', 'none'],
  ] as const)
    Object.defineProperty(dataTransfer, name, { value, writable: true });
  for (const type of event.dataTransfer?.types ?? [])
    dataTransfer.setData(type, event.dataTransfer?.getData(type) ?? '');
  const begun = { source, dataTransfer, isAccepted: false };
  if (!fire('dragstart', source, begun, event)) drag = begun;
}

function move(current: Drag, event: MouseEvent): void {
  const [before, over] = [current.over, elementAt(event)];
  const { dataTransfer } = current;
  fire('drag', current.source, current, event);
  current.over = over;
  if (over && over !== before) fire('dragenter', over, current, event);
  if (before && over !== before) fire('dragleave', before, current, event);
  const allowed = dataTransfer.effectAllowed.toLowerCase();
  const allows = (effect: string): boolean =>
    effect !== 'none' &&
    (allowed === 'all' || allowed === 'uninitialized' || allowed.includes(effect));
  dataTransfer.dropEffect = (['move', 'copy', 'link'] as const).find(allows) ?? 'none';
  current.isAccepted =
    over !== undefined && fire('dragover', over, current, event) && allows(dataTransfer.dropEffect);
}

function end(current: Drag, event?: MouseEvent): void {
  const { over, isAccepted, source, dataTransfer } = current;
  const drops = event !== undefined && isAccepted;
  drag = undefined;
  if (event && !drops && (!over || over.matches('iframe, :read-write'))) {
    const because = 'The page drags into another frame or into a field';
    tell({ kind: 'lacks', capability: 'native drag', because });
  }
  if (!drops) dataTransfer.dropEffect = 'none';
  if (over) fire(drops ? 'drop' : 'dragleave', over, current, event);
  fire('dragend', source, current, event);
}

export function watchDragging(): void {
  addEventListener('dragstart', start, true);
  const during = (event: MouseEvent): void => {
    if (!drag || !event.isTrusted) return;
    event.stopImmediatePropagation();
    if (event.type === 'mousemove') move(drag, event);
    if (event.type === 'mouseup') end(drag, event);
  };
  for (const type of ['pointermove', 'pointerup', 'mousemove', 'mouseup'] as const)
    addEventListener(type, during, true);
  addEventListener('keydown', ({ key }) => key === 'Escape' && drag && end(drag), true);
}

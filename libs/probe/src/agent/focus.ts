import { tell } from './messages.ts';

let isLent = false;
let isAway = false;

/** When a script focuses a frame, WebKit still names the old field as active, though keys go to the frame. */
export function settleFocus(): void {
  const active = document.activeElement;
  const isStale = isAway && document.hasFocus() && active instanceof HTMLElement;
  if (
    isStale &&
    !active.matches('iframe, frame') &&
    !active.shadowRoot?.activeElement?.matches('iframe')
  )
    active.blur();
}

/** The focus is about to go to a frame and come back, which the page needn't hear of. */
export function lendFocus(): void {
  isLent = true;
}

export function watchFocus(): void {
  const onWindow = (event: Event): void => {
    if (event.target !== window || !event.isTrusted) return;
    isAway = event.type === 'blur';
    if (!isLent) return;
    event.stopImmediatePropagation();
    isLent = isAway;
  };
  for (const type of ['focus', 'blur']) addEventListener(type, onWindow, true);
  if (window === top) return;
  for (const type of ['focusin', 'mousedown'])
    addEventListener(type, ({ isTrusted }) => isTrusted && tell({ kind: 'focused' }), true);
}

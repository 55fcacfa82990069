import { tell } from './post.ts';

let isLent = false;

/** The focus is about to go to a frame and come back, which the page needn't hear of. */
export function lendFocus(): void {
  isLent = true;
}

export function watchFocus(): void {
  const onWindow = (event: Event): void => {
    if (event.target !== window || !isLent) return;
    event.stopImmediatePropagation();
    isLent = event.type === 'blur';
  };
  for (const type of ['focus', 'blur']) addEventListener(type, onWindow, true);
  if (window === top) return;
  for (const type of ['focusin', 'mousedown'])
    addEventListener(type, ({ isTrusted }) => isTrusted && tell({ kind: 'focused' }), true);
}

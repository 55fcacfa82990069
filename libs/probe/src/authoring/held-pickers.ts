// For browsers that don't tell when a list or picker is open: theirs is kept shut, and counts as open.
const openers =
  'select:not([multiple], [size]), input:is([type=date], [type=datetime-local], [type=color])';

let held: Element | undefined;

export const isHeldOpen = (element: Element): boolean => element === held && held.isConnected;

/** Call it before anything else listens, so that the key that closes one is not recorded. */
export function holdPickers(): void {
  if (CSS.supports('selector(:open)')) return;
  const onPress = (event: MouseEvent): void => {
    const [hit] = event.composedPath();
    if (!event.isTrusted || event.button !== 0) return;
    const opens =
      hit instanceof HTMLElement && hit !== held && hit.matches(`:is(${openers}):enabled`);
    held = opens ? hit : undefined;
    if (!opens) return;
    event.preventDefault();
    hit.focus();
  };
  const onKey = (event: KeyboardEvent): void => {
    if (held && event.key === 'Escape') event.stopImmediatePropagation();
    held = undefined;
  };
  addEventListener('mousedown', onPress, true);
  addEventListener('click', (event) => held && event.preventDefault(), true);
  addEventListener('keydown', onKey, true);
}

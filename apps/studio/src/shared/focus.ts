import { useEffect, useState } from 'react';

/** Hands the focus back to what opened a component. Mantine does so only for what stays mounted. */
export function useOpenerRefocus(): void {
  const [opener] = useState(() => {
    // A menu's item goes away with its menu, so its button stands in.
    const menu = document.activeElement?.closest('[role=menu]');
    return (
      document.getElementById(menu?.getAttribute('aria-labelledby') ?? '') ?? document.activeElement
    );
  });
  useEffect(
    () => () => {
      if (document.activeElement === document.body && opener instanceof HTMLElement)
        opener.focus({ preventScroll: true });
    },
    [opener],
  );
}

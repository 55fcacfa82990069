import { useEffect, useState } from 'react';

/** Hands the focus back to what opened a component. Mantine does so only for what stays mounted. */
export function useOpenerRefocus(): void {
  const [opener] = useState(document.activeElement);
  useEffect(
    () => () => {
      if (document.activeElement === document.body && opener instanceof HTMLElement)
        opener.focus({ preventScroll: true });
    },
    [opener],
  );
}

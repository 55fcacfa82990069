import type { CheckedElement } from '@matinee/results';
import { whereIs } from '@matinee/results';
import { type ReactElement, useEffect, useSyncExternalStore } from 'react';
import { over, type Size } from '../live/screen.tsx';
import classes from './checks.module.css';

// A card and the picture that it points into are far apart in the tree, and only one thing is pointed at.
let pointed: CheckedElement | undefined;
const listeners = new Set<() => void>();

function point(element: CheckedElement | undefined): void {
  pointed = element;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** Outlines, on a picture of the page, the element that a card points at. */
export function ElementHighlight({ page }: { page: Size }): ReactElement | undefined {
  const element = useSyncExternalStore(subscribe, () => pointed);
  if (!element) return undefined;
  const { box } = element;
  const isInView =
    box &&
    box.x < page.width &&
    box.y < page.height &&
    box.x + box.width > 0 &&
    box.y + box.height > 0;
  if (!isInView)
    return (
      <div role="status" className={classes.outOfView}>
        {box ? 'The element is outside this view' : 'The element has no place on the screen'}
      </div>
    );
  return (
    <div role="img" aria-label="The element" className={classes.outline} style={over(box, page)} />
  );
}

/** An element of a report. Under the pointer or with the focus, it is outlined on the page. */
export function ElementLink({ element }: { element: CheckedElement }): ReactElement {
  useEffect(
    () => () => {
      if (pointed === element) point(undefined);
    },
    [element],
  );
  return (
    <button
      type="button"
      className={`${classes.element} mantine-focus-auto`}
      onPointerEnter={() => point(element)}
      onPointerLeave={({ currentTarget }) =>
        currentTarget !== document.activeElement && point(undefined)
      }
      onFocus={() => point(element)}
      onBlur={() => point(undefined)}
    >
      <span>{element.preview}</span>
      <span className={classes.dimmed}>{whereIs(element)}</span>
    </button>
  );
}

import { instead } from './clicks.ts';
import { tell } from './messages.ts';

const now = performance.now.bind(performance);
let since: number | undefined;

const leave = (): void => void (since = now());

export const stay = (): void => (since = undefined);
export const leavingMs = (): number | undefined =>
  since === undefined ? undefined : now() - since;

function leadsAway({ href, target, protocol }: HTMLAnchorElement): boolean {
  const isWithinPage = href.includes('#') && href.split('#')[0] === location.href.split('#')[0];
  return /^https?:/.test(protocol) && !isWithinPage && (target === '' || target === '_self');
}

/** Notes when this document is about to be replaced. The browser's own word comes a moment late. */
export function watchLeaving(): void {
  const onAsked = (event: BeforeUnloadEvent): void => {
    if (event.defaultPrevented || event.returnValue) tell({ kind: 'beforeunload' });
  };
  const onLeaving = (): void => {
    leave();
    // Added now, it comes after the page's own.
    addEventListener('beforeunload', onAsked, { once: true });
  };
  addEventListener('beforeunload', onLeaving, true);
  addEventListener('pageshow', ({ persisted }) => persisted && stay(), true);
  const onClick = (event: MouseEvent): void => {
    const link = event.composedPath().find((node) => node instanceof HTMLAnchorElement);
    // A desktop would hand such a link to another program, and the page would stay.
    if (link?.href && !/^(https?|javascript|blob|data|about):/.test(link.protocol))
      instead(event, () => event.preventDefault());
    const isPlain = !event.ctrlKey && !event.metaKey && !event.shiftKey;
    if (link && isPlain && leadsAway(link) && !link.hasAttribute('download')) instead(event, leave);
  };
  addEventListener('click', onClick, true);
  const onSubmit = (event: SubmitEvent): void => {
    const form = event.target as HTMLFormElement;
    const isHere = !form.getAttribute('target') && form.getAttribute('method') !== 'dialog';
    if (event.isTrusted && isHere) instead(event, leave);
  };
  addEventListener('submit', onSubmit, true);
}

import { type PageMessage, reportBinding } from './protocol.ts';

export function report(message: PageMessage): void {
  const send = Reflect.get(globalThis, reportBinding) as (json: string) => void;
  send(JSON.stringify(message));
}

const listeners: (() => void)[] = [];

/** Hears a person's input before the page does, with the element that it is really on. */
export function onTrusted<Type extends keyof WindowEventMap>(
  type: Type,
  handle: (event: WindowEventMap[Type], element: Element) => void,
): void {
  const listener = (event: WindowEventMap[Type]): void => {
    const element = event.composedPath().find((node) => node instanceof Element);
    if (event.isTrusted) handle(event, element ?? document.documentElement);
  };
  const listen = (): void => addEventListener(type, listener, { capture: true, passive: true });
  listeners.push(listen);
  listen();
}

/** `document.open()` drops every listener. One that is still there isn't added twice. */
export function listenAgain(): void {
  for (const listen of listeners) listen();
}

const documentId = Math.random().toString(36).slice(2, 8);
let count = 0;

export const newId = (): string => `${documentId}-${(count += 1)}`;

const ids = new WeakMap<Element, string>();

export function idOf(element: Element, id = ids.get(element) ?? newId()): string {
  ids.set(element, id);
  return id;
}

// What a page says outside its document: dialogs, and its console.
import { tell } from './messages.ts';
import { type ConsoleLevel, dialogMark, type MarkedDialog } from './protocol.ts';

const { stringify } = JSON;
const { now } = Date;
const maxText = 10_000;

export function markDialogs(): void {
  for (const kind of ['alert', 'confirm', 'prompt'] as const) {
    const show = globalThis[kind].bind(globalThis) as (text: string) => unknown;
    Reflect.set(globalThis, kind, (message: unknown = '', defaultText: unknown = '') => {
      const said = { message: String(message), defaultText: String(defaultText) };
      return show(dialogMark + stringify({ kind, origin, ...said } satisfies MarkedDialog));
    });
  }
}

function textOf(value: unknown): string {
  try {
    if (value instanceof Error) return value.toString();
    if (value instanceof Node) return value.nodeName;
    return typeof value === 'string' ? value : (stringify(value) ?? 'undefined');
  } catch {
    return Object.prototype.toString.call(value);
  }
}

export function watchConsole(): void {
  const levels = {
    debug: 'debug',
    log: 'log',
    info: 'info',
    warn: 'warning',
    error: 'error',
  } as const;
  const say = (level: ConsoleLevel, parts: unknown[]): void =>
    tell({
      kind: 'console',
      entry: { level, text: parts.map(textOf).join(' ').slice(0, maxText), at: now() },
    });
  for (const [method, level] of Object.entries(levels)) {
    const original = Reflect.get(console, method) as (...parts: unknown[]) => void;
    Reflect.set(console, method, (...parts: unknown[]) => {
      say(level, parts);
      original.apply(console, parts);
    });
  }
  addEventListener('error', ({ error, message }) => say('exception', [error ?? message]));
  addEventListener('unhandledrejection', ({ reason }) => say('exception', [reason]));
}

import type { Schemas } from '@matinee/api-client';
import {
  type KeyboardEvent,
  type MouseEvent,
  type PointerEvent,
  type ReactElement,
  type RefObject,
  useRef,
} from 'react';
import type { Size } from './screen.tsx';
import classes from './live.module.css';

export interface Point {
  x: number;
  y: number;
}

type Modifier = 'Alt' | 'Control' | 'Meta' | 'Shift';
const buttons = ['left', 'middle', 'right'] as const;
const silentKeys = new Set([
  'Alt',
  'AltGraph',
  'CapsLock',
  'Control',
  'Dead',
  'Meta',
  'NumLock',
  'Process',
  'Shift',
  'Unidentified',
]);
// Pasting comes as its own event, and saving is the studio's.
const keptChords = new Set(['v', 's']);
const moveEveryMs = 16;

function modifiersOf(event: MouseEvent | KeyboardEvent): Modifier[] {
  const held = {
    Alt: event.altKey,
    Control: event.ctrlKey,
    Meta: event.metaKey,
    Shift: event.shiftKey,
  };
  return (['Alt', 'Control', 'Meta', 'Shift'] as const).filter((name) => held[name]);
}

/** With AltGr or Option, the key already is the character that was meant. */
function isComposedCharacter(event: KeyboardEvent): boolean {
  return (
    Array.from(event.key).length === 1 &&
    (event.getModifierState('AltGraph') || (event.altKey && !/^[a-z\d]$/i.test(event.key)))
  );
}

interface InputLayerProps {
  page: Size;
  /** The unseen field that has the focus while the keyboard is the page's. */
  keys: RefObject<HTMLTextAreaElement | null>;
  send: (input: Schemas['LiveAction']) => void;
  onHover: (point: Point | undefined) => void;
  /** While it is set, a click goes here and the app gets nothing but the wheel. */
  onPick?: (point: Point) => void;
}

/** Passes the mouse, wheel, keyboard, paste and IME on to the page. */
export function InputLayer({ page, keys, send, onHover, onPick }: InputLayerProps): ReactElement {
  const moves = useRef<{ timer?: number; held?: Schemas['LiveAction'] }>({});
  const pressedAt = useRef<number>(undefined);

  function pointOf({ currentTarget, clientX, clientY }: MouseEvent): Point {
    const { left, top, width } = currentTarget.getBoundingClientRect();
    const scale = page.width / width;
    return { x: Math.round((clientX - left) * scale), y: Math.round((clientY - top) * scale) };
  }

  function sendHeldMove(): void {
    const { held, timer } = moves.current;
    clearTimeout(timer);
    moves.current = held ? { timer: window.setTimeout(sendHeldMove, moveEveryMs) } : {};
    if (held) send(held);
  }

  function move(event: PointerEvent): void {
    onHover(event.buttons === 0 ? pointOf(event) : undefined);
    if (onPick) return;
    moves.current.held = {
      action: 'pointer',
      phase: 'move',
      ...pointOf(event),
      modifiers: modifiersOf(event),
    };
    if (moves.current.timer === undefined) sendHeldMove();
  }

  function press(event: MouseEvent, phase: 'down' | 'up'): void {
    const button = buttons[event.button];
    const since = pressedAt.current;
    if (!button || (phase === 'up' && since === undefined)) return;
    pressedAt.current = phase === 'down' ? event.timeStamp : undefined;
    sendHeldMove();
    send({
      action: 'pointer',
      phase,
      ...pointOf(event),
      button,
      // Timed here, as a busy runner would take a tap for a long press.
      heldMs: phase === 'up' ? Math.round(event.timeStamp - (since ?? 0)) : undefined,
      count: Math.min(Math.max(event.detail, 1), 3),
      modifiers: modifiersOf(event),
    });
  }

  function down(event: MouseEvent): void {
    event.preventDefault();
    if (onPick) return;
    onHover(undefined);
    // At the click, so that an IME shows its list beside the field.
    Object.assign(keys.current?.style ?? {}, {
      left: `${event.nativeEvent.offsetX}px`,
      top: `${event.nativeEvent.offsetY}px`,
    });
    keys.current?.focus({ preventScroll: true });
    press(event, 'down');
  }

  function key(event: KeyboardEvent<HTMLTextAreaElement>): void {
    if (event.nativeEvent.isComposing || event.which === 229 || silentKeys.has(event.key)) return;
    const modifiers = isComposedCharacter(event) ? [] : modifiersOf(event);
    if (
      (modifiers.includes('Control') || modifiers.includes('Meta')) &&
      keptChords.has(event.key.toLowerCase())
    )
      return;
    event.preventDefault();
    event.stopPropagation();
    if (event.key === 'Escape' && event.shiftKey) event.currentTarget.blur();
    else send({ action: 'key', key: event.key, modifiers });
  }

  function commit(field: HTMLTextAreaElement, text: string): void {
    send(text ? { action: 'text', text } : { action: 'compose', text });
    field.value = '';
  }

  return (
    <div
      className={classes.input}
      data-picking={onPick ? '' : undefined}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={move}
      onPointerLeave={() => onHover(undefined)}
      onMouseDown={down}
      onMouseUp={(event) => press(event, 'up')}
      onClick={(event) => onPick?.(pointOf(event))}
      onContextMenu={(event) => event.preventDefault()}
      onWheel={(event) => {
        onHover(undefined);
        send({ action: 'wheel', ...pointOf(event), deltaX: event.deltaX, deltaY: event.deltaY });
      }}
    >
      <textarea
        ref={keys}
        aria-label="Keyboard for the live screen. Shift and Escape leaves it."
        tabIndex={-1}
        autoCapitalize="off"
        spellCheck={false}
        onKeyDown={key}
        onPaste={(event) => {
          event.preventDefault();
          send({ action: 'paste', text: event.clipboardData.getData('text/plain') });
        }}
        onCompositionUpdate={({ data }) => send({ action: 'compose', text: data })}
        onCompositionEnd={({ currentTarget, data }) => commit(currentTarget, data)}
        onInput={({ currentTarget, nativeEvent }) => {
          if (!nativeEvent.isComposing && currentTarget.value)
            commit(currentTarget, currentTarget.value);
        }}
      />
    </div>
  );
}

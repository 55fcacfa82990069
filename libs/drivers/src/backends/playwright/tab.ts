import type { Page } from 'playwright-core';
import { Listeners } from '../../base/listeners.ts';
import type { Keyboard, Mouse } from '../../web/devices.ts';
import { type ShotOptions, WebTab } from '../../web/tab.ts';
import type { World } from '../../web/world.ts';

interface Wrapping {
  _wrapApiCall: (work: () => Promise<void>, options: { internal: boolean }) => Promise<void>;
}

/** A page of Playwright's, in any engine. */
export abstract class Tab<Own extends World = World> extends WebTab<Own> {
  /** A dialog was answered through the driver. */
  readonly answers = new Listeners<{ dialog: string; accept: boolean; text: string }>();
  /** The question whether to leave the page was answered with no. */
  readonly stays = new Listeners<void>();
  readonly mouse: Mouse;
  readonly keyboard: Keyboard;

  constructor(
    id: string,
    readonly page: Page,
  ) {
    super(id);
    const { keyboard, mouse } = page;
    this.mouse = mouse;
    this.keyboard = {
      down: (key) => keyboard.down(key),
      up: (key) => keyboard.up(key),
      press: (chord) => keyboard.press(chord),
      insertText: (text) => this.insertText(text),
      type: async (text) => {
        for (const run of text.match(/[ -~]+|./gsu) ?? [])
          await (/^[ -~]/.test(run) ? keyboard.type(run) : this.typeForeign(run));
      },
    };
    this.answers.add(({ dialog, accept }) => {
      if (dialog !== 'beforeunload' || accept) return;
      this.endNavigation();
      this.stays.emit();
    });
    page.on('close', () => this.activity.emit());
    page.on('crash', () => {
      this.hasCrashed = true;
      this.activity.emit();
    });
  }

  get isClosed(): boolean {
    return this.page.isClosed();
  }

  get url(): string {
    return this.page.url();
  }

  screenshot({ format, fullPage, clip, exact, timeoutMs }: ShotOptions): Promise<Buffer> {
    const look = { caret: exact ? 'hide' : 'initial', scale: 'css' } as const;
    return this.page.screenshot({ type: format, fullPage, clip, timeout: timeoutMs, ...look });
  }

  /**
   * A trace would list each key with a snapshot of the half-filled field, which spells out a secret
   * that redaction can't recognise. Playwright has no public way to keep calls out of a trace.
   */
  override privately(work: () => Promise<void>): Promise<void> {
    return (this.page as unknown as Wrapping)._wrapApiCall(work, { internal: true });
  }

  /** Awaits an expression in the page's own world, whatever its policy on scripts. */
  abstract evaluate(expression: string): Promise<unknown>;
  /** Gives nothing where the history has no such entry. */
  abstract addressInHistory(delta: -1 | 1): Promise<string | undefined>;
  /** So that `back` can't reach the pages that were opened so far. */
  abstract forgetHistory(): Promise<void>;
  /** The origin of the frame that raised the open dialog, or `null` if that can't be told. */
  abstract dialogOrigin(): Promise<string>;
  /** Playwright has keys only for a US keyboard, and would insert any other character with none. */
  protected abstract typeForeign(character: string): Promise<void>;

  protected insertText(text: string): Promise<void> {
    return this.page.keyboard.insertText(text);
  }
}

import type { Unsubscribe } from '@matinee/replay';

export class Listeners<Event> {
  private listeners: ((event: Event) => void)[] = [];

  readonly add = (listener: (event: Event) => void): Unsubscribe => {
    this.listeners = [...this.listeners, listener];
    return () => {
      this.listeners = this.listeners.filter((other) => other !== listener);
    };
  };

  get latest(): ((event: Event) => void) | undefined {
    return this.listeners.at(-1);
  }

  emit(event: Event): void {
    for (const listener of this.listeners) listener(event);
  }
}

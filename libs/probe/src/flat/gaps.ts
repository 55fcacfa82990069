// Gives this world what the engine leaves out. The page's own world is not touched.
import { isNativeField } from '../controls.ts';
import { isSurelyEmpty } from './styles.ts';

export function fillGaps(): void {
  // An element with this id would also show as a global, so only an own property counts.
  if (Object.hasOwn(globalThis, 'matineeGaps')) return;
  Object.defineProperty(globalThis, 'matineeGaps', {});

  const madeUpBox = Reflect.get(Element.prototype, 'getBoundingClientRect');
  Element.prototype.getBoundingClientRect = function (): DOMRect {
    return isSurelyEmpty(this) ? new DOMRect() : madeUpBox.call(this);
  };

  Object.defineProperty(HTMLElement.prototype, 'isContentEditable', {
    get(this: HTMLElement) {
      const host = this.closest('[contenteditable]');
      return host !== null && host.getAttribute('contenteditable') !== 'false';
    },
  });

  addEventListener('beforeinput', (event) => {
    const [field] = event.composedPath();
    if (!(field instanceof Element) || !isNativeField(field) || !event.data) return;
    const kept = field.value.length - ((field.selectionEnd ?? 0) - (field.selectionStart ?? 0));
    if (field.maxLength >= 0 && kept + event.data.length > field.maxLength) event.preventDefault();
  });
}

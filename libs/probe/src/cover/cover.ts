import { isMasked, isPasswordField, rememberPasswordField } from '../password-fields.ts';
import { anyChange } from '../tree.ts';

type Root = Document | ShadowRoot;
type Field = HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement;

const ink = '#333';
// Each copy of this script covers its own secrets, under its own name.
const highlightName = `matinee-cover-${Math.random().toString(36).slice(2)}`;
/** After other text, this much of a secret is taken to be it being typed. */
const minTyped = 3;
const isFirefox = CSS.supports('-moz-appearance', 'none');
const unshown = new Set(['script', 'style', 'noscript', 'template']);

// An `!important` rule can undo any one of these, but no page has one for all.
const blackedOut = {
  color: 'transparent',
  backgroundColor: ink,
  boxShadow: `inset 0 0 0 5000px ${ink}`,
  filter: 'brightness(0) invert(0.2)',
};

/** Masks add spaces and dashes, and change case. */
const essence = (text: string): string => text.toLowerCase().replaceAll(/[^\p{L}\p{N}]/gu, '');

function shownBy(field: Field): string {
  return field instanceof HTMLSelectElement
    ? Array.from(field.selectedOptions, ({ label }) => label).join(' ')
    : field.value || field.placeholder;
}

const showsPassword = (field: HTMLInputElement): boolean =>
  field.type === 'text' &&
  isPasswordField(field, field.labels?.[0]?.textContent ?? field.ariaLabel ?? field.placeholder);

/**
 * Paints over secrets before the page is painted. With no `values`, it is for typed passwords: it leaves
 * dots alone, and covers a password field that shows its text. It uses highlights and animations, which change
 * neither the DOM nor the layout, so the app and the test see the page as it would be without it.
 */
export class Cover {
  private readonly sheet = new CSSStyleSheet();
  private readonly highlight = new Highlight();
  private readonly observer = new MutationObserver((changes) => this.onChanges(changes));
  private readonly covered = new WeakMap<Field, { shown: string; animation?: Animation }>();
  /** Firefox paints no highlight in a shadow root, so the whole element is blacked out there. */
  private readonly holders: Animation[] = [];
  private roots: Root[] = [];
  private fields: Field[] = [];
  /** Custom elements, which can gain a shadow root with no sign of it. */
  private hosts: Element[] = [];
  private isStale = true;
  private foundAt = 0;

  constructor(
    private readonly values: string[],
    private readonly patterns: RegExp[],
  ) {
    this.sheet.replaceSync(
      `::highlight(${highlightName}) { color: ${ink}; background-color: ${ink}; text-shadow: none }`,
    );
    CSS.highlights.set(highlightName, this.highlight);
    this.onFrame();
  }

  // A script can set a field's value with no event, so each frame has to look.
  private onFrame(): void {
    requestAnimationFrame(() => this.onFrame());
    this.look();
  }

  /** Gives the time at which it last came upon a secret that was there already. */
  look(): number {
    const before = this.highlight.size;
    if (this.isStale || this.hosts.some((host) => host.shadowRoot)) this.scan();
    if (this.highlight.size > before) this.foundAt = Date.now();
    for (const field of this.fields) this.coverField(field);
    if (this.highlight.size > 0) this.adoptSheet();
    return this.foundAt;
  }

  /** A change can come after this frame's look and before its paint. */
  private onChanges(changes: MutationRecord[]): void {
    this.isStale ||= changes.some(({ type }) => type !== 'attributes');
    const texts = changes.flatMap(({ type, target, addedNodes, attributeName }) =>
      attributeName !== null && target instanceof Element
        ? target.getAttribute(attributeName)
        : Array.from(type === 'characterData' ? [target] : addedNodes, (node) => node.textContent),
    );
    if (texts.some((text) => this.holdsSecret(text ?? ''))) this.scan();
  }

  private editor(): HTMLElement | undefined {
    const { activeElement } = document;
    return activeElement instanceof HTMLElement && activeElement.isContentEditable
      ? activeElement
      : undefined;
  }

  private holdsSecret(text: string): boolean {
    return this.patterns.some((pattern) => text.search(pattern) >= 0);
  }

  /** How many of a text's last characters are the start of a secret. */
  private typedSoFar(text: string): number {
    for (const value of this.values) {
      const from = Math.max(0, text.length - value.length);
      const head = value.slice(0, minTyped);
      for (let at = text.indexOf(head, from); at >= 0; at = text.indexOf(head, at + 1))
        if (value.startsWith(text.slice(at))) return text.length - at;
    }
    return 0;
  }

  private coverField(field: Field): void {
    const isForPasswords = this.values.length === 0;
    const isInput = isForPasswords && field instanceof HTMLInputElement;
    if (isInput && field.type === 'password') rememberPasswordField(field);
    const isBare = isInput && field.value !== '' && !isMasked(field);
    const shown = isInput && !isBare ? '' : shownBy(field);
    const known = this.covered.get(field);
    if (known?.shown === shown && known.animation?.playState !== 'idle') return;
    known?.animation?.cancel();
    const bare = essence(shown);
    const isFormatted = (value: string): boolean =>
      Math.min(bare.length, value.length) >= minTyped &&
      (value.startsWith(bare) || bare.includes(value));
    const isBeginning = shown !== '' && this.values.some((value) => value.startsWith(shown));
    const isSecret =
      isBeginning ||
      (isBare && showsPassword(field)) ||
      this.holdsSecret(shown) ||
      this.typedSoFar(shown) > 0 ||
      this.values.map(essence).some(isFormatted);
    const animation = isSecret ? field.animate(blackedOut, { fill: 'forwards' }) : undefined;
    animation?.persist();
    if (animation && !known?.animation) this.foundAt = Date.now();
    this.covered.set(field, { shown, animation });
  }

  private scan(): void {
    this.isStale = false;
    this.highlight.clear();
    for (const animation of this.holders.splice(0)) animation.cancel();
    this.roots = [document];
    this.fields = [];
    this.hosts = [];
    // The list grows as shadow roots are found.
    for (const root of this.roots) {
      this.observer.observe(root, anyChange);
      this.coverText(this.walk(root));
    }
    if (this.highlight.size > 0) this.adoptSheet();
  }

  /** Notes the fields and shadow roots under a root, and gives its text. */
  private walk(root: Root): Text[] {
    const texts: Text[] = [];
    const sources = new Map<Element, string>();
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
    for (let node = walker.nextNode(); node; node = walker.nextNode()) {
      if (node instanceof Text && !unshown.has(node.parentElement?.localName ?? ''))
        texts.push(node);
      if (!(node instanceof Element)) continue;
      if (node.shadowRoot) this.roots.push(node.shadowRoot);
      else if (node.localName.includes('-')) this.hosts.push(node);
      if (
        node instanceof HTMLInputElement ||
        node instanceof HTMLTextAreaElement ||
        node instanceof HTMLSelectElement
      )
        this.fields.push(node);
      else if (node.localName === 'style') sources.set(node, node.textContent);
      else if (node.hasAttributes())
        for (const name of node.getAttributeNames())
          if (name !== 'class')
            sources.set(node, `${sources.get(node) ?? ''}\n${node.getAttribute(name)}`);
    }
    this.coverGenerated(root, sources);
    return texts;
  }

  /** CSS can draw an attribute, a variable or a string of its own, which no text node holds. */
  private coverGenerated(root: Root, sources: Map<Element, string>): void {
    if (!this.holdsSecret([...sources.values()].join('\n'))) return;
    const suspects = [...sources]
      .filter(([, text]) => this.holdsSecret(text))
      .flatMap(([element]) => {
        if (element.localName === 'style') return [...root.querySelectorAll('*')];
        const isInherited = this.holdsSecret(element.getAttribute('style') ?? '');
        return isInherited ? [element, ...element.querySelectorAll('*')] : element;
      });
    for (const element of new Set(suspects))
      for (const pseudoElement of ['::before', '::after']) {
        // Firefox leaves `attr()` as it is written.
        const content = getComputedStyle(element, pseudoElement).content.replaceAll(
          /attr\(([\w-]+)/g,
          (_whole, name: string) => element.getAttribute(name) ?? '',
        );
        if (!this.holdsSecret(content)) continue;
        const animation = element.animate(blackedOut, { fill: 'forwards', pseudoElement });
        animation.persist();
        this.holders.push(animation);
      }
  }

  /** Looks in all the text at once, because a secret can be spread over several elements. */
  private coverText(texts: Text[]): void {
    const whole = texts.map(({ data }) => data).join('');
    const spans = this.patterns.flatMap((pattern) =>
      Array.from(
        whole.matchAll(pattern),
        ({ index, 0: match }) => [index, index + match.length] as const,
      ),
    );
    const editor = this.editor();
    let offset = 0;
    for (const node of texts) {
      for (const [start, end] of spans) this.paint(node, start - offset, end - offset);
      if (editor?.contains(node))
        this.paint(node, node.length - this.typedSoFar(node.data), node.length);
      offset += node.length;
    }
  }

  private paint(node: Text, from: number, to: number): void {
    const [startOffset, endOffset] = [Math.max(0, from), Math.min(node.length, to)];
    if (startOffset >= endOffset) return;
    const root = node.getRootNode();
    const holder =
      isFirefox && root instanceof ShadowRoot ? (node.parentElement ?? root.host) : undefined;
    if (holder) this.holders.push(holder.animate(blackedOut, { fill: 'forwards' }));
    this.holders.at(-1)?.persist();
    this.highlight.add(
      new StaticRange({ startContainer: node, startOffset, endContainer: node, endOffset }),
    );
  }

  /** Checked again and again, since a page can replace its list of sheets. */
  private adoptSheet(): void {
    for (const root of this.roots)
      if (!root.adoptedStyleSheets.includes(this.sheet)) root.adoptedStyleSheets.push(this.sheet);
  }
}

// Runs in a page before its own scripts, and changes its labels as the app draws them.

/**
 * `renames` maps labels to new ones, and `removes` names a control to take away. With `translates`,
 * every other text is put into a made-up language too, unless it holds one of `keeps`.
 */
export function relabel({ renames = {}, removes, translates, keeps = [] }) {
  const attributes = ['title', 'aria-label', 'placeholder', 'alt'];
  const controls = 'a, button, input, select, summary, [role=button], [role=tab], [role=menuitem]';
  const written = new WeakMap();
  const letters = 'αβψδεφγηιξκλμνοπ;ρστθωςχυζ';
  const foreign = (text) =>
    text
      .toLowerCase()
      .replaceAll(/[a-z]+/g, (word) =>
        [...word, ...word.slice(0, word.length % 3)]
          .map((letter) => letters[letter.charCodeAt(0) - 97].replace(';', 'ϙ'))
          .join(''),
      );

  function changed(text, holder) {
    const label = text.trim().toLowerCase();
    if (label === removes) (holder.closest(controls) ?? holder).remove();
    if (Object.hasOwn(renames, label)) return renames[label] ?? foreign(text);
    const isKept = keeps.some((kept) => label.includes(kept) || kept.includes(label));
    const isOfApp = !holder.closest('script, style, textarea, pre, svg, [contenteditable]');
    return translates && isOfApp && !isKept ? foreign(text) : text;
  }

  /** An attribute or a text. */
  function change(node, holder) {
    if (!holder || !node || written.get(node) === node.nodeValue) return;
    const text = changed(node.nodeValue, holder);
    written.set(node, text);
    if (text !== node.nodeValue) node.nodeValue = text;
  }

  function visit(node) {
    if (node instanceof Text) return change(node, node.parentElement);
    if (!(node instanceof Element)) return;
    for (const name of attributes) change(node.getAttributeNode(name), node);
    for (const child of Array.from(node.childNodes)) visit(child);
  }

  new MutationObserver((records) => {
    for (const { type, target, addedNodes } of records)
      for (const node of type === 'childList' ? addedNodes : [target]) visit(node);
  }).observe(document, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeFilter: attributes,
  });
}

// Runs in a page. `prepare` numbers its controls, and `mutate` redesigns a copy of it.

export function prepare() {
  const shown = [...document.querySelectorAll('a[href], button, input, select, textarea')].filter(
    (control) => control.checkVisibility({ visibilityProperty: true }) && control.offsetWidth > 2,
  );
  for (const [number, control] of shown.entries()) {
    control.dataset.control = number;
    for (const part of [control, ...control.querySelectorAll('*')]) part.dataset.of = number;
  }
  // A copy has no handlers, and the app can't draw it again.
  window.original = document.body.cloneNode(true);
  document.body = window.original.cloneNode(true);
  return shown.length;
}

export function mutate(seed, control, isRemoved) {
  let state = seed;
  const random = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  const gibberish = () => `x${Math.floor(random() * 1e9).toString(36)}`;
  document.body = window.original.cloneNode(true);
  document.querySelector('#renamed-styles')?.remove();
  for (const sheet of document.styleSheets) sheet.disabled = false;
  if (seed === 0) return;
  for (let warmUp = 0; warmUp < 5; warmUp++) random();
  const target = document.querySelector(`[data-control="${control}"]`);
  const all = [...document.body.querySelectorAll('*')];

  // Every id and half of the classes get new names, in the styles too, as after a new build.
  const names = new Map();
  const renamed = (name, chance) => {
    if (!names.has(name)) names.set(name, random() < chance ? name[0] + gibberish() : name);
    return names.get(name).slice(1);
  };
  for (const element of all) {
    if (element.id) element.id = renamed(`#${element.id}`, 1);
    if (element.htmlFor) element.htmlFor = renamed(`#${element.htmlFor}`, 1);
    const classes = [...element.classList].map((name) => renamed(`.${name}`, 0.5));
    if (classes.length > 0) element.setAttribute('class', classes.join(' '));
  }
  const sheets = [...document.styleSheets];
  const rules = sheets.flatMap((sheet) => [...sheet.cssRules].map(({ cssText }) => cssText));
  for (const sheet of sheets) sheet.disabled = true;
  const textContent = rules
    .join('\n')
    .replaceAll(/[#.][A-Za-z_][\w-]*/g, (name) => names.get(name) ?? name);
  document.head.append(
    Object.assign(document.createElement('style'), { id: 'renamed-styles', textContent }),
  );

  for (const element of all.filter((each) => each.matches('[data-control]') && random() < 0.3)) {
    const wrapper = document.createElement('span');
    wrapper.style.display = 'contents';
    element.replaceWith(wrapper);
    wrapper.append(element);
  }

  for (let part = target; part.parentElement !== document.body; part = part.parentElement) {
    if (random() < 0.15) part.parentElement.append(part.parentElement.firstElementChild);
  }

  const text = [target, ...target.querySelectorAll('*')]
    .flatMap((part) => [...part.childNodes])
    .find((node) => node.nodeType === Node.TEXT_NODE && /\p{L}{3}/u.test(node.data));
  const rewordings = [
    (words) => words.toUpperCase(),
    (words) => `${words} now`,
    (words) => `${words} items`,
    (words) => `${words} →`,
  ];
  if (text && random() < 0.5) text.data = rewordings[Math.floor(random() * 4)](text.data.trim());

  if (isRemoved) target.remove();
}

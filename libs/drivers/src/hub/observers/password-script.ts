/** Runs in a world of its own, and reports what a client types into password fields, so that records can hide it. */
export const passwordScript = `(report) => addEventListener('input', (event) => {
  const [field] = event.composedPath();
  if (field.type === 'password' || /password/.test(field.autocomplete)) report(String(field.value));
}, true)`;

export const worldName = 'matinee-passwords';

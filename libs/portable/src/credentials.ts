import { type FingerprintSets, ownTest } from '@matinee/heal';
import {
  type Script,
  secretsUsedBy,
  type Test,
  withCredentials,
  withPasswords,
} from '@matinee/steps';

export function holdsCredentials(test: Test): boolean {
  let found = false;
  const note = (value: string): string => {
    found = true;
    return value;
  };
  withCredentials(test, (_kind, value) => note(value));
  withPasswords([{ test }], note);
  return found;
}

/** Gives each different credential a secret's name that no test uses already. */
export function secretNamer(tests: Test[]): (kind: string, value: string) => string {
  const used = new Set(tests.flatMap((test) => secretsUsedBy({ test, subflows: {} })));
  const names = new Map<string, string>();
  const lastNumbers = new Map<string, number>();
  function freeName(kind: string): string {
    let number = lastNumbers.get(kind) ?? 1;
    let name = kind;
    while (used.has(name)) name = `${kind}_${++number}`;
    lastNumbers.set(kind, number);
    used.add(name);
    return name;
  }
  return (kind, value) => {
    const name = names.get(value) ?? freeName(kind);
    names.set(value, name);
    return `{{secret.${name}}}`;
  };
}

/** Not `PASSWORD`, as a secret of that name often exists already, with another value. */
export const typedPassword = 'TYPED_PASSWORD';

/** A script to export, with a secret's name in place of each password that it types. */
export function withoutPasswords(script: Script, fingerprints: FingerprintSets): Script {
  const parts = [[ownTest, script.test] as const, ...Object.entries(script.subflows)];
  const asSecret = secretNamer(parts.map(([, test]) => test));
  const [test = script.test, ...subflows] = withPasswords(
    parts.map(([source, part]) => ({ test: part, fingerprints: fingerprints[source] })),
    (password) => asSecret(typedPassword, password),
  );
  const ids = Object.keys(script.subflows);
  return {
    test,
    subflows: Object.fromEntries(
      subflows.map((flow, index) => [ids[index], flow]),
    ) as Script['subflows'],
  };
}

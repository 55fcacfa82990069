import { type FingerprintSets, ownTest } from '@matinee/heal';
import {
  allSteps,
  type Script,
  secretsUsedBy,
  stepsOf,
  type Test,
  withPasswords,
} from '@matinee/steps';

const credentialHeader = /authorization|cookie|token|secret|password|api-?key/i;

/** Gives the text to stand in place of a credential. `kind` suits a secret's name. */
type Replace = (kind: string, value: string) => string;

/** A copy of a test in which each credential that is written out has been through `replace`. */
export function withCredentials(original: Test, replace: Replace): Test {
  const test = structuredClone(original);
  function swap<Field extends string>(
    holder: Partial<Record<Field, string>> | undefined,
    field: Field,
    kind: string,
  ): void {
    const value = holder?.[field];
    if (holder && value && !value.includes('{{')) holder[field] = replace(kind, value);
  }
  function inHeaders(headers: Record<string, string> = {}): void {
    for (const name of Object.keys(headers).filter((each) => credentialHeader.test(each)))
      swap(headers, name, `HEADER_${name.slice(0, 100).toUpperCase().replaceAll(/\W/g, '_')}`);
  }
  const inAddress = (address: string, kind: string): string =>
    address.replace(
      /^(\w+:\/\/[^/:@]*:)([^/{]+)@/,
      (_all, start: string, password: string) => `${start}${replace(kind, password)}@`,
    );

  const { http = {} } = test;
  swap(http.credentials, 'password', 'HTTP_PASSWORD');
  swap(http.clientCert, 'key', 'CLIENT_KEY');
  swap(http.clientCert, 'passphrase', 'CLIENT_PASSPHRASE');
  inHeaders(http.headers);
  if (typeof http.proxy === 'string') http.proxy = inAddress(http.proxy, 'PROXY_PASSWORD');
  else if (http.proxy) {
    swap(http.proxy, 'password', 'PROXY_PASSWORD');
    http.proxy.server = inAddress(http.proxy.server, 'PROXY_PASSWORD');
  }
  if (test.baseUrl) test.baseUrl = inAddress(test.baseUrl, 'HTTP_PASSWORD');
  for (const step of allSteps(stepsOf(test))) {
    if (step.type === 'request') inHeaders(step.headers);
    if (step.type === 'request' || step.type === 'goto')
      step.url = inAddress(step.url, 'HTTP_PASSWORD');
  }
  return test;
}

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
export function secretNamer(tests: Test[]): Replace {
  const used = new Set(tests.flatMap((test) => secretsUsedBy({ test, subflows: {} })));
  const names = new Map<string, string>();
  return (kind, value) => {
    let name = names.get(value) ?? kind;
    for (let number = 2; !names.has(value) && used.has(name); number++) name = `${kind}_${number}`;
    used.add(name);
    names.set(value, name);
    return `{{secret.${name}}}`;
  };
}

/** A script to export, with a secret's name in place of each password that it types. */
export function withoutPasswords(script: Script, fingerprints: FingerprintSets): Script {
  const parts = [[ownTest, script.test] as const, ...Object.entries(script.subflows)];
  const asSecret = secretNamer(parts.map(([, test]) => test));
  const [test = script.test, ...subflows] = withPasswords(
    parts.map(([source, part]) => ({ test: part, fingerprints: fingerprints[source] })),
    (password) => asSecret('PASSWORD', password),
  );
  const ids = Object.keys(script.subflows);
  return {
    test,
    subflows: Object.fromEntries(
      subflows.map((flow, index) => [ids[index], flow]),
    ) as Script['subflows'],
  };
}

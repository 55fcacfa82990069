// Wraps built-ins so that their name, length, descriptor and source text stay as they were.
const { apply, construct } = Reflect;
const sourceOf = Reflect.get(Function.prototype, 'toString');
const proxySource = apply(sourceOf, new Proxy(() => {}, {}), []);
/** By name, which also covers those of another frame. */
const sources = new Map<string, string>();

export type Call = (...given: unknown[]) => unknown;

export function wrap(
  owner: object | undefined,
  name: string,
  around: (call: Call, given: unknown[], self: unknown) => unknown,
): void {
  const native = owner && (Reflect.get(owner, name) as Call | undefined);
  if (typeof native !== 'function') return;
  const source = apply(sourceOf, native, []);
  // One that is wrapped twice keeps the source that it had at first.
  if (source !== proxySource || !sources.has(native.name)) sources.set(native.name, source);
  const wrapped = new Proxy(native, {
    apply: (_, self, given) => around((...changed) => apply(native, self, changed), given, self),
  });
  Reflect.set(owner as object, name, wrapped);
}

export function wrapGetter(
  owner: object | undefined,
  name: string,
  around: (read: Call, given: unknown[], self: unknown) => unknown,
): void {
  const descriptor = owner && Object.getOwnPropertyDescriptor(owner, name);
  if (!descriptor?.configurable) return;
  wrap(descriptor, 'get', around);
  Object.defineProperty(owner, name, descriptor);
}

export function wrapConstructor(
  name: string,
  around: (make: Call, given: unknown[]) => unknown,
): void {
  const native = Reflect.get(globalThis, name) as (Call & { prototype: object }) | undefined;
  if (typeof native !== 'function') return;
  sources.set(native.name, apply(sourceOf, native, []));
  const wrapped: Call = new Proxy(native, {
    construct: (_, given, target) =>
      around(
        (...changed) => construct(native, changed, target === wrapped ? native : target),
        given,
      ) as object,
  });
  Reflect.set(globalThis, name, wrapped);
  if (native.prototype?.constructor === native)
    Reflect.set(native.prototype, 'constructor', wrapped);
}

export function keepSources(): void {
  wrap(Function.prototype, 'toString', (call, _, self) => {
    const source = call();
    return source === proxySource ? (sources.get((self as Call).name) ?? source) : source;
  });
}

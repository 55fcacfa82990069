/** Gives what `fallback` does if a promise takes too long. */
export function pTimeout<Value, Late = never>(
  promise: Promise<Value>,
  { milliseconds, fallback }: { milliseconds: number; fallback?: () => Late; signal?: AbortSignal },
): Promise<Value | Late> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => fallback && resolve(fallback()), milliseconds);
    void promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

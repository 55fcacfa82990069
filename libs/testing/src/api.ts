interface Connection {
  url: string;
  token: string;
  urlOf: (method: string, path: string) => string;
  headers: () => Promise<Record<string, string>>;
  /** The same API, for someone with another role. */
  as: (role: any, fields?: object) => Promise<any>;
}

/** Calls the API as `curl -d` does, with no JSON content type. */
export function apiThrough({ url, token, urlOf, headers, as }: Connection) {
  async function call(method: string, route: string, body?: unknown) {
    const path = route.startsWith('/api/') ? route : `/api/v1${route}`;
    const response = await fetch(urlOf(method, path) + path, {
      method,
      headers: {
        ...(await headers()),
        ...(body !== undefined && { 'content-type': 'application/x-www-form-urlencoded' }),
      },
      body: body === undefined || Buffer.isBuffer(body) ? body : JSON.stringify(body),
    });
    const bytes = Buffer.from(await response.arrayBuffer());
    const isJson = response.headers.get('content-type')?.includes('json');
    return {
      status: response.status,
      headers: response.headers,
      bytes,
      body: isJson ? JSON.parse(bytes.toString()) : bytes.toString(),
    };
  }

  const succeeding = (method: string) => async (path: string, body?: unknown) => {
    const reply = await call(method, path, body);
    if (reply.status !== 200)
      throw new Error(`${method} ${path} gave ${reply.status}: ${JSON.stringify(reply.body)}`);
    return reply.body;
  };

  const api = {
    url,
    token,
    call,
    get: succeeding('GET'),
    post: succeeding('POST'),
    put: succeeding('PUT'),
    patch: succeeding('PATCH'),
    delete: succeeding('DELETE'),
    async verdict(taskId: string) {
      for (;;) {
        const result = await api.get(`/runner-tasks/${taskId}?wait=25`);
        if (result.status !== 'queued' && result.status !== 'running') return result;
      }
    },
    /** Saves a test and queues a run of it. */
    async queue(test: object, settings = {}) {
      const { id } = await api.post('/ui-tests', { name: 'A test', ...test });
      return (await api.post(`/ui-tests/${id}/run`, { recordVideo: false, ...settings })).taskId;
    },
    run: async (test: object, settings = {}) => api.verdict(await api.queue(test, settings)),
    as,
  };
  return api;
}
export type Api = ReturnType<typeof apiThrough>;

/** The API of a gateway, with a bearer token. */
export function apiAt(url: string, token: string): Api {
  const api: Api = apiThrough({
    url,
    token,
    urlOf: () => url,
    headers: () => Promise.resolve({ authorization: `Bearer ${token}` }),
    as: async (role: string, fields) =>
      apiAt(url, (await api.post('/tokens', { name: `A ${role}`, role, ...fields })).token),
  });
  return api;
}

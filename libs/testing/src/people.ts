import type { Api } from './api.ts';

export const password = 'correct horse battery';

/** People who use a gateway with a password and a cookie. `admin` gives the API that invites them. */
export function peopleOf(admin: () => Api) {
  /** A browser's side of the API: it keeps the cookie that it is given. */
  function visitor() {
    const headers = { origin: admin().url, cookie: '' };
    async function call(method: string, path: string, body?: object) {
      const response = await fetch(`${admin().url}/api/v1${path}`, {
        method,
        headers,
        ...(body && { body: JSON.stringify(body) }),
      });
      headers.cookie = response.headers.get('set-cookie')?.split(';')[0] ?? headers.cookie;
      return { status: response.status, ...(await response.json()) };
    }
    return { headers, call };
  }

  async function invite(name: string, role = 'editor', namespace = 'default') {
    const email = `${name}@example.com`;
    const { link } = await admin().post(`/invitations?namespace=${namespace}`, { email, role });
    return { email, link, code: new URL(link).hash.slice(1) };
  }

  async function join(name: string, role?: string) {
    const { email, code } = await invite(name, role);
    const person = visitor();
    await person.call('POST', '/auth/invitation/accept', { code, name, password });
    return { ...person, email, id: (await person.call('GET', '/auth/me')).account.id };
  }

  const signIn = (email: string, given: string) =>
    visitor().call('POST', '/auth/sign-in', { email, password: given });

  return { visitor, invite, join, signIn };
}

/** A cookie for the tests' own servers, as a saved sign-in holds it. */
export const savedCookie = (name: string, value: string, { httpOnly = false } = {}) => ({
  name,
  value,
  domain: '127.0.0.1',
  path: '/',
  expires: -1,
  httpOnly,
  secure: false,
  sameSite: 'Lax',
});

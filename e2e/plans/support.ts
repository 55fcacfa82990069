export const soon = { timeout: 45_000, interval: 100 };
export const yearly = { cron: '0 3 1 7 *', timezone: 'Europe/Berlin' };
export const fail = { type: 'assertTitle', value: 'Never', timeoutMs: 50 };
export const visit = (url: string) => ({ type: 'goto', url });
export const statuses = ({ runs }) =>
  Object.fromEntries(runs.map(({ name, status }) => [name, status]));

export const session = 'session=kept-from-every-result';
export const pages = {
  '/sign-in': `<script>document.cookie = '${session}-' + location.search.slice(1); localStorage.token = 'stored' + '-token'</script>`,
  '/quiet': 'Quiet',
};

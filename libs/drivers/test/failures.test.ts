// What a run tells and keeps of a step that fails.
import { serveSite } from '@matinee/testing/site';
import { afterAll, expect, test } from 'vitest';
import { Browsers } from '../src/index.ts';
import { goto, holds, runSteps } from './in-process.ts';

const browsers = new Browsers();
afterAll(() => browsers.close());

async function runOn(page: string, steps, { job = {}, on = browsers }: any = {}) {
  using site = await serveSite({ '/': `<!doctype html><body>${page}` });
  const files = new Map<string, string>();
  async function saveArtifact({ name, contentType, data }) {
    files.set(name, String(data));
    return { name, contentType, url: name, size: data.length };
  }
  const settings = { baseUrl: site.url, job, ports: { saveArtifact } };
  return { ...(await runSteps(on, 'chromium', [goto('/'), ...steps], settings)), files };
}
const misses = (target, more = {}) => ({ type: 'click', target, timeoutMs: 1, ...more });

test('a target that matches nothing is told what comes closest', async () => {
  const page = `<div role="menuitemcheckbox" aria-checked="false"><span>Show grid</span></div>
    <form aria-label="Sign in"><label>Username* <input></label><input placeholder="Search…"></form>
    <p>Order recieved</p><button data-testid="save_draft">Row 13</button><p>Zq8-vtr!Kw3x</p>
    <a href="#">&#xf02b; Tags</a>`;
  const cases = [
    [{ role: 'menuitem', name: 'Show grid' }, 'The closest is menuitemcheckbox "Show grid"'],
    [{ role: 'textbox', name: 'Username' }, 'The closest is textbox "Username*". With exact'],
    [{ label: 'username' }, 'The closest is textbox "Username*"'],
    [{ placeholder: 'Search' }, 'The closest is textbox "Search…"'],
    ['Order received', 'The closest is text "Order recieved"'],
    [{ testId: 'save-draft' }, 'The closest is test id "save_draft"'],
    [{ role: 'textbox', scope: { role: 'form', name: 'Sign-in' } }, 'is form "Sign in"'],
    [{ role: 'link', name: 'Tags' }, 'The closest is link "\\uf02b Tags"'],
    [{ role: 'button', name: 'Row 12' }],
    [{ role: 'button', name: 'Show grid', scope: { role: 'form' } }],
    [{ text: '{{secret.CODE}}' }],
  ];
  const steps = cases.map(([target]) => misses(target, { allowFail: true }));
  const job = { secrets: { CODE: { value: 'Zq8-vtr!Kw3y' } } };
  const { status, resultData, files } = await runOn(page, steps, { job });
  const hints = resultData.extras.steps
    .slice(1)
    .map(({ actual }) => /The closest.*/.exec(actual!)?.[0] ?? 'none');
  expect(hints).toEqual(cases.map(([, told = 'none']) => expect.stringContaining(told)));
  expect([status, files.has('page-tree.txt')]).toEqual(['passed', false]);
});

test("a failure keeps the page's tree, without secrets and within bounds", async () => {
  const page = `<h1>Account</h1><label>Key <input></label><label>Password <input type="password"></label>
    <input value="s3cr3t-"><input value="k3y-42"><iframe srcdoc="<button disabled>Pay</button>"></iframe>
    <p id="echo"></p>${'<p>A line of a very long page</p>'.repeat(2500)}`;
  const steps = [
    { type: 'fill', target: { label: 'Key' }, value: '{{secret.KEY}}' },
    { type: 'fill', target: { label: 'Password' }, value: 'Tr0ub4dor&3' },
    holds(`Boolean((echo.textContent = 'Was ' + document.querySelector('[type=password]').value))`),
    misses('Checkout'),
  ];
  const job = { secrets: { KEY: { value: 's3cr3t-k3y-42' } } };
  const tree = (await runOn(page, steps, { job })).files.get('page-tree.txt')!;
  expect(tree).toMatch(
    /^# At step 5: Click "Checkout"\nheading "Account"\ntextbox "Key" ="\[redacted\]"/,
  );
  expect(tree).toContain('\n button "Pay" disabled\n"Was [redacted]"');
  expect(tree).not.toMatch(/s3cr3t|k3y-42|Tr0ub4dor/);
  expect(tree).toMatch(/… and \d+ more lines\n$/);
  expect(tree.length).toBeLessThan(41_000);
});

test("an engine that can't tell a page's parts keeps a flat list", async () => {
  const on = {
    open: async (options) => ({ ...(await browsers.open(options)), authoring: undefined }),
  };
  const { files } = await runOn('<nav><a href="/">Home</a></nav>', [misses('Away')], { on });
  expect(files.get('page-tree.txt')).toBe('# At step 2: Click "Away"\nlink "Home"\n');
});

test('a request is marked with what set it off', async () => {
  const page = `<input oninput="fetch('/draft', { method: 'PUT' })">
    <script>setInterval(() => fetch('/autosave', { method: 'POST' }).then(() => (window.saved = true)), 600)</script>`;
  const steps = [
    { type: 'fill', target: { role: 'textbox' }, value: 'a' },
    holds('window.saved === true'),
    misses('Publish'),
  ];
  const { entries } = JSON.parse((await runOn(page, steps)).files.get('records.json')!).network;
  const to = (path: string) => entries.find(({ url }) => url.endsWith(path));
  expect(to('/autosave').isPolled).toBe(true);
  expect([to('/draft').isPolled, to('/draft').setOffBy.path]).toEqual([undefined, [1]]);
});

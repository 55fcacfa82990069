// `matinee record` in a real window, driven from outside the browser as a person's hands would.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describeStep } from '@matinee/steps';
import { parseTestText } from '@matinee/steps/text';
import { lacks } from '@matinee/testing/programs';
import { serveSite } from '@matinee/testing/site';
import { expect, onTestFinished, test, vi } from 'vitest';
import { runIn, runMatinee, scratchFolder, startMatinee } from '../support/cli.ts';

/** Each control is a band across the page, and the page says where on the screen the pointer is. */
const layout = `<style>body { margin: 0 } input, button { display: block; box-sizing: border-box; width: 600px; height: 60px }</style>
  <script>onmousemove = (event) => fetch('/pointer', { method: 'POST', body: event.screenY - event.clientY })</script>`;

const pages = {
  '/': `<title>Bank</title>${layout}
    <form action="/home" method="post" onsubmit="sessionStorage.token = 'kept'">
      <input name="user" aria-label="User"><input name="password" type="password" aria-label="Password"><button>Go</button>
    </form>`,
  '/home': `${layout}<button onclick="fetch('/closed?' + confirm('Sure?'))">Close account</button><script>fetch('/shown')</script>`,
  '/help': `<p id="token"></p><script>token.textContent = sessionStorage.token; fetch('/shown')</script>`,
};

async function startDisplay() {
  const server = spawn(
    'Xvfb',
    ['-displayfd', '1', '-screen', '0', '1400x1000x24', '-nolisten', 'tcp'],
    {
      stdio: ['ignore', 'pipe', 'ignore'],
    },
  );
  onTestFinished(() => void server.kill());
  const [number] = await once(server.stdout, 'data');
  return `:${String(number).trim()}`;
}

test.skipIf(['Xvfb', 'xdotool', 'chromium'].some((program) => lacks(program)))(
  'a window records a test and a sign-in',
  async () => {
    using site = await serveSite(pages);
    using folder = scratchFolder({
      'signed-in.yaml': {
        name: 'Signed in',
        steps: [
          { type: 'goto', url: `${site.url}/help` },
          { type: 'assertVisible', target: 'kept' },
        ],
      },
    });
    const env = { DISPLAY: await startDisplay(), CHROMIUM_PATH: '' };
    const hands = (...given: unknown[]) =>
      promisify(execFile)('xdotool', given.map(String), { env: { ...process.env, ...env } });
    const asked = (url: string) => site.requests.filter((request) => request.url === url);
    const steps = () => parseTestText(folder.read('bank.test.yaml').toString()).steps;
    const patiently = { timeout: 60_000, interval: 200 };

    const recording = startMatinee(
      ['record', site.url, '-o', 'bank.test.yaml', '--save-sign-in', 'state.json'],
      { cwd: folder.path, env },
    );
    onTestFinished(() => void recording.child.kill());
    await expect.poll(recording.output).toContain('Recording.');
    let wiggle = 0;
    const top = await vi.waitFor(async () => {
      await hands('mousemove', 300 + (wiggle++ % 9), 500);
      return Number(asked('/pointer')[0].body);
    }, patiently);

    // With no window manager, nothing else gives the window the keyboard.
    await hands('search', '--onlyvisible', '--name', 'Bank', 'windowfocus', '--sync');
    await hands('mousemove', 300, top + 30, 'click', 1);
    await hands('type', 'ada\tcorrect horse\n');
    await expect.poll(() => asked('/shown')).toHaveLength(1);
    // The browser drops input for a moment after it shows a page or a dialog.
    await vi.waitFor(
      async () => {
        if (steps().at(-1)?.type !== 'click') await hands('mousemove', 300, top + 30, 'click', 1);
        expect(steps().at(-1)?.type).toBe('click');
      },
      { ...patiently, interval: 2000 },
    );
    await vi.waitFor(
      async () => {
        if (asked('/closed?false').length === 0) await hands('key', 'Escape');
        expect(asked('/closed?false')).toHaveLength(1);
      },
      { ...patiently, interval: 2000 },
    );
    await hands('key', 'ctrl+l');
    await hands('type', `${site.url}/help\n`);
    await expect.poll(() => asked('/shown')).toHaveLength(2);
    await hands('key', 'F5');
    await expect.poll(() => asked('/shown')).toHaveLength(3);
    recording.child.stdin.write('\n');
    const { code, output } = await recording.ended;

    expect([code, output]).toEqual([0, expect.stringContaining('set MATINEE_SECRET_PASSWORD')]);
    expect(steps().map(describeStep)).toEqual([
      'Go to /',
      'Fill textbox "User" with "ada"',
      'Fill textbox "Password" with "{{secret.PASSWORD}}"',
      'Press Enter in textbox "Password"',
      'Click button "Close account"',
      'Go to /help',
      'Reload',
    ]);
    expect(output + folder.read('bank.test.yaml').toString()).not.toContain('horse');
    const fingerprints = folder.read('bank.test.yaml.fingerprints.json').toString();
    expect(JSON.parse(fingerprints).tests.Bank).toHaveLength(4);
    expect(fingerprints).not.toContain('horse');
    expect(statSync(join(folder.path, 'state.json')).mode & 0o777).toBe(0o600);

    site.requests.length = 0;
    const replayed = await runIn(folder, ['bank.test.yaml', '--no-video'], {
      MATINEE_SECRET_PASSWORD: 'correct horse',
    });
    expect(replayed.results).toMatchObject([{ name: 'Bank', status: 'passed' }]);
    expect(asked('/home')).toMatchObject([{ body: 'user=ada&password=correct+horse' }]);
    const signedIn = await runIn(folder, [
      'signed-in.yaml',
      '--no-video',
      '--storage-state',
      'state.json',
    ]);
    expect(signedIn.results).toMatchObject([{ status: 'passed' }]);
  },
  300_000,
);

test('a test that exists is not overwritten', async () => {
  using folder = scratchFolder({ 'old.test.yaml': 'name: Old' });
  expect(
    await runMatinee(['record', 'http://127.0.0.1/', '-o', 'old.test.yaml'], { cwd: folder.path }),
  ).toEqual({
    code: 2,
    output: 'old.test.yaml: this exists already. Remove it, or choose another name.\n',
  });
});

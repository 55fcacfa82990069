// Installs the npm packages if the lockfile has changed, then builds. It is quiet unless a step
// fails. npm runs it as `prepare`, for `npm pack` and for an install from git.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Matinee needs Node.js 20.19 or later, and this is ${process.versions.node}.`);
  process.exit(1);
}

// `npm install -g git+…` hands its own settings down, which would make these steps global too.
const inherited = /^npm_config_(global|location|prefix|local_prefix|omit|dry_run|json)$/i;
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !inherited.test(name)),
);

function npm(command) {
  const step = spawnSync(`npm ${command}`, { env, shell: true, encoding: 'utf8', maxBuffer: 1e8 });
  if (step.status === 0) return;
  console.error(`${step.stdout}${step.stderr}\n"npm ${command}" failed.`);
  process.exit(1);
}

const stamp = 'node_modules/.matinee-lockfile';
const lockfile = createHash('sha256').update(readFileSync('package-lock.json')).digest('hex');
const isStamped = existsSync(stamp) && readFileSync(stamp, 'utf8') === lockfile;
const npmJustInstalled = /^(install|ci)$/.test(process.env.npm_command ?? '');

if (!existsSync('node_modules/nx') || !(isStamped || npmJustInstalled)) {
  console.error('Installing npm packages…');
  npm('ci --ignore-scripts --include=dev --no-audit --no-fund');
}
if (!isStamped) writeFileSync(stamp, lockfile);
if (!existsSync('dist')) console.error('Building…');
npm('run build');

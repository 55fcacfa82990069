// Brings the npm packages up to date, then builds. It is quiet unless a step
// fails. npm runs it as `prepare`, for `npm pack` and for an install from git.
import { spawnSync } from 'node:child_process';
import { copyFileSync, cpSync, existsSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';

const [major, minor] = process.versions.node.split('.').map(Number);
if (major < 20 || (major === 20 && minor < 19)) {
  console.error(`Matinee needs Node.js 20.19 or later, and this is ${process.versions.node}.`);
  process.exit(1);
}

// `npm install -g git+…` hands its own settings down, which would make these steps global too.
const inherited =
  /^npm_config_(global|location|prefix|local_prefix|omit|include|force|dry_run|json)$/i;
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !inherited.test(name)),
);

function npm(command, cwd = '.') {
  const step = spawnSync(`npm ${command}`, {
    cwd,
    env,
    shell: true,
    encoding: 'utf8',
    maxBuffer: 1e8,
  });
  if (step.status === 0) return;
  console.error(`${step.stdout}${step.stderr}\n"npm ${command}" failed.`);
  process.exit(1);
}

/**
 * For `npm install -g git+…`, npm prepares its temporary clone with a second global install. That
 * puts a link to the clone in place of the folder that the first is still unpacking packages into.
 */
function displacedFolder() {
  const { _PACOTE_NO_PREPARE_: isGitInstall, npm_config_global_prefix: prefix = '' } = process.env;
  const folder = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules/matinee');
  const isLinkHere = existsSync(folder) && realpathSync(folder) === realpathSync('.');
  return isGitInstall && isLinkHere ? folder : undefined;
}

const displaced = displacedFolder();
if (displaced) {
  unlinkSync(displaced);
  mkdirSync(displaced, { recursive: true });
}

if (!existsSync('node_modules/nx')) console.error('Installing npm packages…');
npm('install --ignore-scripts --include=dev --prefer-offline --no-audit --no-fund');
if (!existsSync('dist')) console.error('Building…');
npm('run build');

// What npm unpacked meanwhile has holes, and it may still be at work there. Node looks here first.
if (displaced) {
  const folder = join(displaced, 'dist');
  mkdirSync(folder, { recursive: true });
  for (const file of ['package.json', 'package-lock.json']) copyFileSync(file, join(folder, file));
  npm('install --omit=dev --ignore-scripts --prefer-offline --no-audit --no-fund', folder);
  // npm has yet to run those packages' install scripts, so the holes are filled in.
  const filling = { recursive: true, force: false, filter: (path) => basename(path) !== '.bin' };
  cpSync(join(folder, 'node_modules'), join(displaced, 'node_modules'), filling);
}

export type Installable = 'postgres' | 'nats' | 'chromium' | 'ffmpeg';

export interface Machine {
  manager: 'apt' | 'brew' | undefined;
  /** Ubuntu's Chromium is a snap with no headless shell. */
  isDebian: boolean;
  isRoot: boolean;
  hasSystemd: boolean;
  /** The command line of Playwright's installer. */
  playwright: string;
}

const packages = {
  apt: {
    postgres: 'postgresql',
    nats: 'nats-server',
    chromium: 'chromium-headless-shell fonts-liberation',
    ffmpeg: 'ffmpeg',
  },
  brew: { postgres: 'postgresql@17', nats: 'nats-server', chromium: undefined, ffmpeg: 'ffmpeg' },
};

/** apt starts the servers that it installs, but Matinee runs its own. Homebrew starts none. */
function stopCommands(names: string[], hasSystemd: boolean): string[] {
  const services = names.filter((name) => name === 'postgresql' || name === 'nats-server');
  if (hasSystemd)
    return services.length > 0 ? [`systemctl disable --now ${services.join(' ')}`] : [];
  // nats-server has no init script.
  return services.includes('postgresql')
    ? ['service postgresql stop', 'update-rc.d postgresql disable']
    : [];
}

function managerCommands(
  missing: Installable[],
  { manager, isRoot, hasSystemd }: Machine,
): string[] {
  const names = manager ? missing.flatMap((program) => packages[manager][program] ?? []) : [];
  if (names.length === 0) return [];
  if (manager === 'brew') return [`brew install ${names.join(' ')}`];
  return [
    'apt-get update',
    `env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends ${names.join(' ')}`,
    ...stopCommands(names, hasSystemd),
  ].map((command) => (isRoot ? command : `sudo ${command}`));
}

/** Shell commands that install programs, and leave no service running. */
export function installCommands(missing: Installable[], machine: Machine): string[] {
  const hasApt = machine.manager === 'apt';
  if (!missing.includes('chromium') || (hasApt && machine.isDebian))
    return managerCommands(missing, machine);
  const others = missing.filter((program) => program !== 'chromium');
  return [
    ...managerCommands(others, machine),
    `${machine.playwright} install ${hasApt ? '--with-deps ' : ''}chromium-headless-shell`,
  ];
}

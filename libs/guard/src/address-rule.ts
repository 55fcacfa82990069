import ipaddr from 'ipaddr.js';

export interface Endpoint {
  host: string;
  port: number;
}

/** What a runner adds to the addresses that are always refused. */
export interface AddressRule {
  /** The platform's database, broker and services. */
  innerPorts?: Endpoint[];
}

/** The rule as it stands on one machine, with every name resolved to addresses. */
export interface Surroundings {
  innerPorts: Endpoint[];
  /** The addresses of this machine's network interfaces. */
  ownAddresses: string[];
}

/** Browsers and drivers of WebDriver sessions listen here. A fixed range also guards those of another runner on the machine. */
export const driverPorts = { first: 17_200, count: 512 };

type Address = ipaddr.IPv4 | ipaddr.IPv6;

const metadataNames = new Set(['metadata.google.internal', 'metadata.goog']);
/** The cloud metadata services that lie outside the link-local ranges. */
const metadataAddresses = new Set(
  [
    '100.100.100.200',
    '168.63.129.16',
    '192.0.0.192',
    'fd00:ec2::254',
    'fd00:ec2::23',
    'fd20:ce::254',
  ].map((address) => ipaddr.parse(address).toString()),
);

/** IPv6 ranges that carry an IPv4 address, and the byte at which it starts. */
const carriers = Object.entries({
  '::ffff:0:0/96': 12,
  '::ffff:0:0:0/96': 12,
  '64:ff9b::/96': 12,
  '64:ff9b:1::/48': 12,
  '2002::/16': 2,
}).map(([range, start]) => ({ range: ipaddr.IPv6.parseCIDR(range), start }));

/** Reads any spelling, such as decimal, octal or IPv4 inside IPv6. A name gives nothing. */
function parseAddress(host: string): Address | undefined {
  const bare = host.replace(/^\[(.*)\]$/, '$1').replace(/%.*$|\.$/, '');
  if (!ipaddr.isValid(bare)) return undefined;
  const address = ipaddr.parse(bare);
  if (address instanceof ipaddr.IPv4) return address;
  const bytes = address.toByteArray();
  const isCompatible = bytes.findIndex(Boolean) === 12;
  const start = isCompatible ? 12 : carriers.find(({ range }) => address.match(range))?.start;
  return start === undefined ? address : new ipaddr.IPv4(bytes.slice(start, start + 4));
}

/** Why a host can't be reached on any port, if it can't. */
export function hostRefusal(host: string): string | undefined {
  const address = parseAddress(host);
  if (address?.range() === 'linkLocal') return `${address.toString()} is a link-local address`;
  const isMetadata = address
    ? metadataAddresses.has(address.toString())
    : metadataNames.has(host.toLowerCase().replace(/\.$/, ''));
  return isMetadata ? `${host} is a cloud metadata service` : undefined;
}

const webSchemes = new Set(['http:', 'https:', 'ws:', 'wss:']);

/** Why a test can't open a URL, if it can't. A name is judged again once it is resolved. */
export function urlRefusal(text: string): string | undefined {
  if (!URL.canParse(text)) return `${JSON.stringify(text)} is not an absolute address`;
  const { protocol, hostname, pathname } = new URL(text);
  if (webSchemes.has(protocol)) return hostRefusal(hostname);
  // These hold nothing but what the test or its page put there.
  const isInert =
    protocol === 'data:' ||
    (protocol === 'blob:' && /^https?:/.test(pathname)) ||
    (protocol === 'about:' && pathname === 'blank');
  return isInert ? undefined : `a test can't open ${protocol} addresses`;
}

/** One name for all the addresses that lead to this machine. */
function machineAt(host: string, ownAddresses: string[]): string {
  const address = parseAddress(host);
  const isHere = address
    ? ['loopback', 'unspecified'].includes(address.range()) ||
      ownAddresses.some((own) => parseAddress(own)?.toString() === address.toString())
    : isLocalhostName(host);
  return isHere ? 'localhost' : (address?.toString() ?? host.toLowerCase().replace(/\.$/, ''));
}

/** Browsers send these names to loopback without asking DNS. */
export function isLocalhostName(host: string): boolean {
  return /(^|\.)localhost\.?$/i.test(host);
}

/** Why a test can't connect to an endpoint, if it can't. */
export function endpointRefusal(
  { host, port }: Endpoint,
  { innerPorts, ownAddresses }: Surroundings,
): string | undefined {
  const isInner = innerPorts.some(
    (inner) =>
      inner.port === port && machineAt(inner.host, ownAddresses) === machineAt(host, ownAddresses),
  );
  const isDriver =
    port >= driverPorts.first &&
    port < driverPorts.first + driverPorts.count &&
    machineAt(host, ownAddresses) === 'localhost';
  return isInner || isDriver
    ? `port ${port} is one of Matinee's own inner ports`
    : hostRefusal(host);
}

/** Where a connection for an HTTP address goes. */
export const endpointOf = ({
  hostname,
  port,
  protocol,
}: Pick<URL, 'hostname' | 'port' | 'protocol'>): Endpoint => ({
  host: hostname.replace(/^\[(.*)\]$/, '$1'),
  port: Number(port) || (protocol === 'https:' ? 443 : 80),
});

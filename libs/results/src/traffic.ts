/** One request of a device. For a connection that wasn't decrypted, the address has only its host. */
export interface TrafficEntry {
  method: string;
  /** Without credentials. */
  url: string;
  status?: number;
  failure?: string;
  /** The action of the network rule that took it. */
  rule?: string;
  sentBytes: number;
  receivedBytes: number;
  /** Milliseconds since the epoch. */
  at: number;
}

/** What the artifact `traffic.json` holds. */
export interface CapturedTraffic {
  entries: TrafficEntry[];
  /** How many earlier ones there were, past the limit. */
  dropped: number;
}

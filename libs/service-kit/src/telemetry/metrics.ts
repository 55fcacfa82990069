import { Injectable } from '@nestjs/common';
import {
  AggregatorRegistry,
  collectDefaultMetrics,
  Counter,
  Gauge,
  Histogram,
  Registry,
} from 'prom-client';
import { Settings } from '../settings.ts';

export type MetricsJson = Awaited<ReturnType<Registry['getMetricsAsJSON']>>;
type Labels = Record<string, string>;

let hasProcessMetrics = false;

/** A service's Prometheus metrics. Each name starts with `matinee_`. */
@Injectable()
export class Metrics {
  private readonly registry = new Registry();
  private readonly peers: (() => Promise<MetricsJson>)[] = [];

  constructor(settings: Settings) {
    this.registry.setDefaultLabels({ service: settings.service });
    // Services that share a process would otherwise each report the whole of it.
    if (!hasProcessMetrics) collectDefaultMetrics({ register: this.registry });
    hasProcessMetrics = true;
  }

  counter(name: string, help: string, labelNames: string[] = []): Counter {
    return new Counter({ name: `matinee_${name}`, help, labelNames, registers: [this.registry] });
  }

  seconds(name: string, help: string, buckets: number[], labelNames: string[] = []): Histogram {
    return new Histogram({
      name: `matinee_${name}_seconds`,
      help,
      buckets,
      labelNames,
      registers: [this.registry],
    });
  }

  /** A value that is read at each scrape. */
  gauge(
    name: string,
    help: string,
    labelNames: string[],
    read: () => Promise<[Labels, number][]>,
  ): void {
    const gauge: Gauge = new Gauge({
      name: `matinee_${name}`,
      help,
      labelNames,
      registers: [this.registry],
      async collect() {
        // With the database away, the value is absent rather than stale, and the others still come.
        const values = await read().catch(() => []);
        gauge.reset();
        if (labelNames.length === 0 && values.length === 0) gauge.remove({});
        for (const [labels, value] of values) gauge.set(labels, value);
      },
    });
  }

  addPeer(read: () => Promise<MetricsJson>): void {
    this.peers.push(read);
  }

  asJson(): Promise<MetricsJson> {
    return this.registry.getMetricsAsJSON();
  }

  async asText({ withPeers }: { withPeers: boolean }): Promise<string> {
    if (!withPeers || this.peers.length === 0) return this.registry.metrics();
    return AggregatorRegistry.aggregate(
      await Promise.all([this.asJson(), ...this.peers.map((read) => read().catch(() => []))]),
    ).metrics();
  }
}

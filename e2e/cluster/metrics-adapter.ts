import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { apply, kubectl } from './tools.ts';

const { CLUSTER_STATE: state, NODE_ADDRESS: address } = process.env;
const group = 'external.metrics.k8s.io';
const groupVersion = `${group}/v1beta1`;
const name = 'metrics-adapter';

/** Stands in for KEDA's metrics server: it hands the real HPA a pool's count from the same endpoint. */
export async function serveExternalMetrics(jobsOf: (pool: string) => Promise<number>) {
  async function answer({ pathname, searchParams }: URL) {
    if (pathname === `/apis/${groupVersion}`) {
      const resources = [
        {
          name: 'matinee_pool_jobs',
          singularName: '',
          namespaced: true,
          kind: 'ExternalMetricValueList',
          verbs: ['get'],
        },
      ];
      return { kind: 'APIResourceList', apiVersion: 'v1', groupVersion, resources };
    }
    const [, pool] = /^pool=(.+)/.exec(searchParams.get('labelSelector'));
    const items = [
      {
        metricName: 'matinee_pool_jobs',
        metricLabels: { pool },
        timestamp: new Date(),
        value: String(await jobsOf(pool)),
      },
    ];
    return { kind: 'ExternalMetricValueList', apiVersion: groupVersion, metadata: {}, items };
  }

  const server = createServer(
    { cert: readFileSync(`${state}/server.crt`), key: readFileSync(`${state}/server.key`) },
    (request, response) => {
      answer(new URL(request.url, 'https://adapter')).then(
        (body) => response.setHeader('content-type', 'application/json').end(JSON.stringify(body)),
        () => response.writeHead(404).end(),
      );
    },
  );
  await once(server.listen(0, address), 'listening');
  const { port } = server.address();
  await apply(
    {
      apiVersion: 'v1',
      kind: 'Service',
      metadata: { name },
      spec: { ports: [{ port: 443, targetPort: port }] },
    },
    {
      apiVersion: 'discovery.k8s.io/v1',
      kind: 'EndpointSlice',
      metadata: { name, labels: { 'kubernetes.io/service-name': name } },
      addressType: 'IPv4',
      ports: [{ name: '', port }],
      endpoints: [{ addresses: [address], conditions: { ready: true } }],
    },
    {
      apiVersion: 'apiregistration.k8s.io/v1',
      kind: 'APIService',
      metadata: { name: `v1beta1.${group}` },
      spec: {
        group,
        version: 'v1beta1',
        service: { name, namespace: 'default' },
        insecureSkipTLSVerify: true,
        groupPriorityMinimum: 100,
        versionPriority: 100,
      },
    },
  );
  await kubectl([
    'wait',
    '--for',
    'condition=Available',
    `apiservice/v1beta1.${group}`,
    '--timeout',
    '3m',
  ]);
  return server;
}

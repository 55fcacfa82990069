import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { recordingsService } from '@matinee/recordings-service';
import { startServices } from '@matinee/testing';
import { apiAt } from '@matinee/testing/api';
import { afterAll } from 'vitest';
import { ApiDescription } from '../src/api-description.ts';
import { gatewayService } from '../src/index.ts';

const adminToken = 'the-admin-token-of-these-tests';

/** The gateway in front of `recordings`. Any other service's requests go to a server that only notes them. */
export async function startGateway() {
  const forwarded: IncomingMessage[] = [];
  const other = createServer((request, response) => {
    forwarded.push(request);
    response.setHeader('content-type', 'application/json').end('{}');
  });
  await once(other.listen(0, '127.0.0.1'), 'listening');
  const address = `127.0.0.1:${(other.address() as AddressInfo).port}`;
  const others = new ApiDescription()
    .routesOfOtherServices()
    .map(({ service }) => [`MATINEE_${service.toUpperCase()}_URL`, `http://${address}`]);
  const services = await startServices([recordingsService, gatewayService], {
    ...Object.fromEntries(others),
    MATINEE_GRID_PUBLIC_ADDRESS: address,
    MATINEE_ADMIN_TOKEN: adminToken,
  });
  afterAll(async () => {
    await services.dispose();
    other.close();
  });
  const url = services.env.MATINEE_GATEWAY_URL!;
  return { ...services, url, api: apiAt(url, adminToken), forwarded };
}

import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import send from '@fastify/send';
import {
  currentIdentity,
  type Identity,
  identityHeader,
  notFound,
  Route,
  Settings,
  Signer,
  unavailable,
} from '@matinee/service-kit';
import { Controller, Get, Header, Param, Req, Res } from '@nestjs/common';
import { ApiExcludeEndpoint } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { TraceOrigin, viewerPath } from './trace-origin.ts';

const linkSchema = z.object({
  url: z.string().describe('Opens this one trace, with no other sign-in, for 10 minutes.'),
});
const traceName = z.string().regex(/^trace[\w-]*\.zip$/, 'is not the name of a trace');

const viewerFolder = join(
  dirname(createRequire(import.meta.url).resolve('playwright-core/package.json')),
  'lib/vite/traceViewer',
);
// The viewer's service worker is under this policy too, so it can't fetch a trace from elsewhere.
const viewerHeaders = {
  'content-security-policy': [
    "default-src 'self' blob: data: 'unsafe-inline'",
    "form-action 'none'",
    "frame-ancestors 'self'",
  ].join('; '),
  'cross-origin-opener-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
};

const artifactPath = (id: string, name: string): string =>
  `${encodeURIComponent(id)}/${encodeURIComponent(name)}`;

@Controller()
export class TracesController {
  private readonly runsUrl: string;

  constructor(
    settings: Settings,
    private readonly origin: TraceOrigin,
    private readonly signer: Signer,
  ) {
    this.runsUrl = settings.addressOf('runs', 'URL');
  }

  @Header('cache-control', 'no-store')
  @Route('GET', '/artifacts/:id/:name/viewer-link', {
    name: 'getTraceLink',
    summary: "Gives a short-lived link that opens a trace in Playwright's viewer",
    permission: 'read',
    reply: linkSchema,
  })
  async link(
    @Param('id') id: string,
    @Param('name', { schema: traceName }) name: string,
    @Req() request: FastifyRequest,
  ): Promise<z.infer<typeof linkSchema>> {
    const origin = this.origin.seenFrom(request);
    const path = artifactPath(id, name);
    const reader: Identity = {
      name: 'The trace viewer',
      namespace: currentIdentity().namespace,
      role: 'viewer',
    };
    await (await this.fetchArtifact(reader, path)).cancel();
    const pass = await this.signer.sign(reader, 'trace', path);
    const trace = `${origin}${viewerPath}traces/${pass}/${path}`;
    return { url: `${origin}${viewerPath}index.html?${new URLSearchParams({ trace }).toString()}` };
  }

  @ApiExcludeEndpoint()
  @Get(`${viewerPath}traces/:pass/:id/:name`)
  async trace(
    @Param() { pass, id, name }: Record<'pass' | 'id' | 'name', string>,
    @Res() reply: FastifyReply,
  ): Promise<void> {
    const path = artifactPath(id, name);
    const body = await this.fetchArtifact(await this.signer.verify(pass, 'trace', path), path);
    await reply
      .type('application/zip')
      .header('cache-control', 'no-store')
      .send(Readable.fromWeb(body));
  }

  @ApiExcludeEndpoint()
  @Get(`${viewerPath}*`)
  async viewer(@Res() reply: FastifyReply): Promise<void> {
    const { raw, url } = reply.request;
    const file = url.slice(viewerPath.length - 1).replace(/\?.*/, '');
    const { statusCode, headers, stream, type } = await send(raw, file, {
      root: viewerFolder,
      index: false,
    });
    if (type !== 'file') throw notFound('file');
    await reply
      .code(statusCode)
      .headers({ ...headers, ...viewerHeaders })
      .send(stream);
  }

  private async fetchArtifact(reader: Identity, path: string): Promise<ReadableStream> {
    const response = await fetch(new URL(`/api/v1/artifacts/${path}`, this.runsUrl), {
      headers: { [identityHeader]: await this.signer.sign(reader, 'http') },
    }).catch(() => undefined);
    if (response?.ok && response.body) return response.body;
    await response?.body?.cancel();
    throw response?.status === 404
      ? notFound('trace')
      : unavailable('The runs service is unavailable. Try again shortly.');
  }
}

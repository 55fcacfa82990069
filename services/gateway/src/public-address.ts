import { forbidden, Settings } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { parse, serialize } from 'cookie';
import type { FastifyRequest } from 'fastify';
import { z } from 'zod';

const addressSettings = z.object({ MATINEE_PUBLIC_URL: z.url().optional() });

/** What depends on the address at which browsers reach us: the cookie, and the check of `Origin`. */
@Injectable()
export class PublicAddress {
  private readonly url?: URL;

  constructor(settings: Settings) {
    const { MATINEE_PUBLIC_URL: url } = settings.read(addressSettings);
    this.url = url === undefined ? undefined : new URL(url);
  }

  /** Refuses a request that another site's page made. */
  checkOrigin(
    { headers: { origin, host } }: FastifyRequest,
    { required }: { required: boolean },
  ): void {
    const ours =
      origin === undefined
        ? !required
        : origin === this.url?.origin || URL.parse(origin)?.host === host;
    if (!ours) throw forbidden("This request didn't come from the studio's own origin");
  }

  readCookie(request: FastifyRequest): string | undefined {
    return parse(request.headers.cookie ?? '')[cookieName(request)];
  }

  writeCookie(request: FastifyRequest, value: string, expires: Date): string {
    const secure = request.headers.origin?.startsWith('https:') ?? false;
    return serialize(cookieName(request), value, {
      path: '/api/',
      httpOnly: true,
      sameSite: 'lax',
      secure,
      expires,
    });
  }
}

// Cookies ignore ports, so two instances on one machine would otherwise sign each other out.
function cookieName({ port }: FastifyRequest): string {
  return port ? `matinee-${port}` : 'matinee';
}

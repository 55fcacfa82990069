import { forbidden, Settings } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { parse, serialize } from 'cookie';
import type { FastifyReply, FastifyRequest } from 'fastify';

/** What depends on the address at which browsers reach us: the cookie, and the check of `Origin`. */
@Injectable()
export class PublicAddress {
  private readonly url?: URL;

  constructor(settings: Settings) {
    const url = settings.get('MATINEE_PUBLIC_URL');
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

  /** An address of ours for a browser. */
  urlOf({ protocol, host }: FastifyRequest, page: string): URL {
    return new URL(`${this.url?.origin ?? `${protocol}://${host}`}${page}`);
  }

  readCookie(request: FastifyRequest, purpose?: Purpose): string | undefined {
    return parse(request.headers.cookie ?? '')[cookieName(request, purpose)];
  }

  writeCookie(reply: FastifyReply, value: string, expires: Date, purpose?: Purpose): void {
    const { request } = reply;
    // A return from another site comes with no `Origin`.
    const secure = (request.headers.origin ?? this.urlOf(request, '/').href).startsWith('https:');
    const options = { path: '/api/', httpOnly: true, sameSite: 'lax', secure, expires } as const;
    reply.header('set-cookie', serialize(cookieName(request, purpose), value, options));
  }
}

/** Beside the session's own cookie. */
type Purpose = 'sso' | 'refusal';

// Cookies ignore ports, so two instances on one machine would otherwise sign each other out.
function cookieName({ port }: FastifyRequest, purpose?: Purpose): string {
  return ['matinee', port, purpose].filter(Boolean).join('-');
}

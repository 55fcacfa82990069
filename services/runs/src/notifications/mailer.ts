import { serviceSettings, Settings } from '@matinee/service-kit';
import { Injectable } from '@nestjs/common';
import { Dialer, Undeliverable } from './dialer.ts';

const mailSettings = serviceSettings
  .pick({ MATINEE_SMTP_URL: true, MATINEE_SMTP_FROM: true })
  .refine(({ MATINEE_SMTP_URL: url, MATINEE_SMTP_FROM: from }) => !url || from, {
    path: ['MATINEE_SMTP_FROM'],
    message: 'is needed with MATINEE_SMTP_URL',
  });

export const noMailServer =
  'E-mail needs MATINEE_SMTP_URL and MATINEE_SMTP_FROM to be set on the server';

@Injectable()
export class Mailer {
  readonly isSetUp: boolean;
  private readonly server?: URL;
  private readonly from?: string;

  constructor(
    settings: Settings,
    private readonly dialer: Dialer,
  ) {
    const { MATINEE_SMTP_URL: url, MATINEE_SMTP_FROM: from } = settings.read(mailSettings);
    this.server = url === undefined ? undefined : new URL(url);
    this.from = from;
    this.isSetUp = url !== undefined;
  }

  async send(
    deliveryId: string,
    to: string[],
    content: { subject: string; text: string },
    signal: AbortSignal,
  ): Promise<string> {
    if (!this.server) throw new Undeliverable(noMailServer);
    const { createTransport } = await import('nodemailer');
    const { protocol, hostname, username, password } = this.server;
    const secure = protocol === 'smtps:';
    const host = hostname.replace(/^\[(.*)\]$/, '$1');
    const port = Number(this.server.port) || (secure ? 465 : 587);
    const auth = username
      ? { user: decodeURIComponent(username), pass: decodeURIComponent(password) }
      : undefined;
    const connection = await this.dialer.connect({ host, port }, signal);
    try {
      // A password never crosses the network in the clear.
      const transport = createTransport({
        connection,
        host,
        port,
        secure,
        auth,
        requireTLS: Boolean(auth),
      });
      const { rejected } = await transport.sendMail({
        ...content,
        from: this.from,
        to,
        messageId: `<${deliveryId}@matinee>`,
        headers: { 'auto-submitted': 'auto-generated' },
      });
      return `${host} took it${rejected.length > 0 ? `, but not for ${rejected.join(', ')}` : ''}`;
    } catch (error) {
      const { responseCode = 0, message } = error as Error & { responseCode?: number };
      throw responseCode >= 500 ? new Undeliverable(message) : error;
    } finally {
      connection.destroy();
    }
  }
}

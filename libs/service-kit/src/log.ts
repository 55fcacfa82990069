import { Injectable } from '@nestjs/common';
import { destination, type Logger, pino, stdTimeFunctions } from 'pino';
import { Settings } from './settings.ts';

const maxUnwrittenBytes = 2 ** 20;

/** One JSON object a line. Never pass it a request's body or headers: they can hold secrets. */
@Injectable()
export class Log {
  readonly debug: Logger['debug'];
  readonly info: Logger['info'];
  readonly warn: Logger['warn'];
  readonly error: Logger['error'];

  constructor(settings: Settings) {
    const { MATINEE_LOG_LEVEL: level, MATINEE_LOG_FILE: file } = settings.pick(
      'MATINEE_LOG_LEVEL',
      'MATINEE_LOG_FILE',
    );
    const output = destination({
      dest: file ?? 1,
      sync: true,
      mkdir: true,
      maxLength: maxUnwrittenBytes,
    });
    // A full disk costs lines of the log, and not the request that wrote them.
    output.on('error', () => undefined);
    output.on('drop', () => {
      try {
        output.flushSync();
      } catch {
        // There is still no room.
      }
    });
    const logger = pino(
      {
        level,
        base: { service: settings.service },
        timestamp: stdTimeFunctions.isoTime,
        formatters: { level: (name) => ({ level: name }) },
        // Only the stack: database errors carry the values of their query in other fields.
        serializers: {
          err: (error: unknown) => (error instanceof Error ? error.stack : String(error)),
        },
      },
      output,
    );
    this.debug = logger.debug.bind(logger);
    this.info = logger.info.bind(logger);
    this.warn = logger.warn.bind(logger);
    this.error = logger.error.bind(logger);
  }
}

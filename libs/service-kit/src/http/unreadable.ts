import { maxHeaderSize, STATUS_CODES } from 'node:http';
import type { Socket } from 'node:net';

const refusals: Record<string, [status: number, code: string, error: string]> = {
  HPE_HEADER_OVERFLOW: [
    431,
    'too_large',
    `The address and headers are over the limit of ${maxHeaderSize / 1024} KB`,
  ],
  ERR_HTTP_REQUEST_TIMEOUT: [408, 'timeout', 'The request took too long to arrive'],
};

/** Answers a request that never reaches a route, in the shape of every other error. */
export function refuseUnreadable(fault: { code: string }, socket: Socket): void {
  const [status, code, error] = refusals[fault.code] ?? [
    400,
    'invalid_input',
    'The request is not valid HTTP',
  ];
  const body = JSON.stringify({ error, code });
  if (socket.writable && fault.code !== 'ECONNRESET')
    socket.write(
      `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nContent-Type: application/json\r\nContent-Length: ${body.length}\r\nConnection: close\r\n\r\n${body}`,
    );
  socket.destroy();
}

import type { FastifyReply, FastifyRequest } from 'fastify';
import { type WebSocket, WebSocketServer } from 'ws';
import { Refusal } from '../errors.ts';

const sockets = new WebSocketServer({ noServer: true, maxPayload: 2 ** 20, clientTracking: false });

export function wantsWebSocket(request: FastifyRequest): boolean {
  return request.headers.upgrade?.toLowerCase() === 'websocket';
}

export function acceptWebSocket(request: FastifyRequest, reply: FastifyReply): Promise<WebSocket> {
  if (!wantsWebSocket(request))
    throw new Refusal(426, 'websocket_required', 'Open this address as a WebSocket');
  reply.hijack();
  return new Promise((resolve) => {
    sockets.handleUpgrade(request.raw, request.raw.socket, Buffer.alloc(0), (socket) => {
      socket.on('error', () => socket.terminate());
      resolve(socket);
    });
  });
}

import type { FastifyReply, FastifyRequest } from 'fastify';
import { type WebSocket, WebSocketServer } from 'ws';
import { Refusal } from '../errors.ts';

export function wantsWebSocket(request: FastifyRequest): boolean {
  return request.headers.upgrade?.toLowerCase() === 'websocket';
}

export function demandWebSocket(request: FastifyRequest): void {
  if (!wantsWebSocket(request))
    throw new Refusal(426, 'websocket_required', 'Open this address as a WebSocket');
}

export function acceptWebSocket(reply: FastifyReply, maxPayload = 2 ** 20): Promise<WebSocket> {
  const { request } = reply;
  demandWebSocket(request);
  const sockets = new WebSocketServer({ noServer: true, maxPayload, clientTracking: false });
  reply.hijack();
  return new Promise((resolve) => {
    sockets.handleUpgrade(request.raw, request.raw.socket, Buffer.alloc(0), (socket) => {
      socket.on('error', () => socket.terminate());
      resolve(socket);
    });
  });
}

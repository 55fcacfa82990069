import { WebSocket as ReconnectingSocket } from 'partysocket';
import { useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import { apiUrl } from '../shared/api.ts';

export interface Stream {
  connected: boolean;
  /** Dropped while there is no connection: a click that arrives late would land on another page. */
  send: (message: object) => void;
  /** Takes each frame as a JPEG, starting with the latest. Gives the function that stops it. */
  onFrame: (take: (frame: Blob) => void) => () => void;
}

/** The WebSocket of a live session or a run. It reconnects until `path` is undefined. */
export function useStream<Message>(
  path: string | undefined,
  onMessage: (message: Message) => void,
): Stream {
  const [connected, setConnected] = useState(false);
  const socket = useRef<ReconnectingSocket>(undefined);
  const frames = useRef<{ latest?: Blob; takers: Set<(frame: Blob) => void> }>({
    takers: new Set(),
  });
  const receive = useEffectEvent(onMessage);

  useEffect(() => {
    if (path === undefined) return undefined;
    const opened = new ReconnectingSocket(apiUrl(path).href.replace(/^http/, 'ws'), [], {
      minReconnectionDelay: 300,
      maxReconnectionDelay: 3000,
      connectionTimeout: 20_000,
      maxEnqueuedMessages: 0,
    });
    socket.current = opened;
    opened.addEventListener('open', () => setConnected(true));
    opened.addEventListener('close', () => setConnected(false));
    opened.addEventListener('message', ({ data }: MessageEvent<Blob | string>) => {
      if (typeof data === 'string') return receive(JSON.parse(data) as Message);
      frames.current.latest = data;
      for (const take of frames.current.takers) take(data);
    });
    return () => opened.close();
  }, [path]);

  const methods = useMemo(
    (): Omit<Stream, 'connected'> => ({
      send: (message) => void socket.current?.send(JSON.stringify(message)),
      onFrame(take) {
        const { latest, takers } = frames.current;
        takers.add(take);
        if (latest) take(latest);
        return () => void takers.delete(take);
      },
    }),
    [],
  );
  return { connected, ...methods };
}

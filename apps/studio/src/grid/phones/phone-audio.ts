import { useEffect, useEffectEvent } from 'react';
import { apiUrl } from '../../shared/api.ts';
import { control } from './queries.ts';

const everyMs = 200;
/** Sound that would be played later than this is dropped, so that it keeps up with the picture. */
const maxLagSeconds = 1.5;

function soundOf(speaker: AudioContext, pcm: ArrayBuffer, headers: Headers): AudioBuffer {
  const channels = Number(headers.get('x-audio-channels'));
  const samples = new Int16Array(pcm);
  const length = samples.length / channels;
  const sound = speaker.createBuffer(channels, length, Number(headers.get('x-audio-rate')));
  for (let channel = 0; channel < channels; channel++) {
    const levels = Float32Array.from(
      { length },
      (_, index) => (samples[index * channels + channel] ?? 0) / 32_768,
    );
    sound.copyToChannel(levels, channel);
  }
  return sound;
}

async function play(id: string, speaker: AudioContext, signal: AbortSignal): Promise<void> {
  let since = '0';
  let playedUntil = 0;
  while (!signal.aborted) {
    const url = apiUrl(`/api/v1/companion/live/${id}/audio?since=${since}`);
    // A failed read is a gap, and the next one goes on from the same place.
    const response = await fetch(url, { signal }).catch(() => undefined);
    const pcm = response?.ok ? await response.arrayBuffer() : undefined;
    if (response && pcm?.byteLength) {
      since = response.headers.get('x-audio-next-seq') ?? since;
      const buffer = soundOf(speaker, pcm, response.headers);
      const start = Math.max(playedUntil, speaker.currentTime);
      const late = Math.max(0, start + buffer.duration - speaker.currentTime - maxLagSeconds);
      const source = new AudioBufferSourceNode(speaker, { buffer });
      source.connect(speaker.destination);
      source.start(start, late);
      playedUntil = start + Math.max(0, buffer.duration - late);
    }
    await new Promise((resolve) => setTimeout(resolve, everyMs));
  }
}

/** While `on`, the phone captures what it plays, and this browser plays it. */
export function usePhoneAudio(id: string, on: boolean, onFailure: (error: Error) => void): void {
  const fail = useEffectEvent(onFailure);
  useEffect(() => {
    if (!on) return undefined;
    const stop = new AbortController();
    const speaker = new AudioContext();
    const started = control({ id }, { type: 'audio', on: true });
    started
      .then(() => play(id, speaker, stop.signal))
      .catch((error: Error) => stop.signal.aborted || fail(error));
    return () => {
      stop.abort();
      void speaker.close();
      // If this is lost, capture ends by itself a minute after the last read.
      started.then(() => control({ id }, { type: 'audio', on: false })).catch(() => undefined);
    };
  }, [id, on]);
}

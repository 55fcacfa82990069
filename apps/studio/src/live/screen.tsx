import type { Schemas } from '@matinee/api-client';
import {
  type CSSProperties,
  type ReactElement,
  type ReactNode,
  useEffect,
  useRef,
  useState,
} from 'react';
import type { Stream } from './stream.ts';
import classes from './live.module.css';

export interface Size {
  width: number;
  height: number;
}

/** Lays an element over a part of the page, whatever size the screen is drawn at. */
export function over({ x, y, width, height }: Schemas['Box'], page: Size): CSSProperties {
  const across = (pixels: number): string => `${(pixels / page.width) * 100}%`;
  const down = (pixels: number): string => `${(pixels / page.height) * 100}%`;
  return {
    position: 'absolute',
    left: across(x),
    top: down(y),
    width: across(width),
    height: down(height),
  };
}

interface ScreenProps {
  stream: Pick<Stream, 'onFrame'>;
  /** Until the first frame says otherwise. */
  size: Size;
  zoom?: number;
  /** Draws a phone around it. */
  isPhone?: boolean;
  onResize?: (size: Size) => void;
  /** What lies over the picture, given the page's size. */
  children?: (page: Size) => ReactNode;
}

/** A stream's frames, as large as fits, and no larger than the page unless `--widest-screen` allows it. */
export function Screen({
  stream: { onFrame },
  size,
  zoom = 1,
  isPhone,
  onResize,
  children,
}: ScreenProps): ReactElement {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [drawn, setDrawn] = useState<Size>();

  useEffect(() => {
    let waiting: Blob | undefined;
    let drawing = false;
    // One frame is decoded at a time, and those that came meanwhile give way to the latest.
    const draw = async (): Promise<void> => {
      drawing = true;
      for (let frame = waiting; frame; frame = waiting) {
        waiting = undefined;
        const picture = await createImageBitmap(frame).catch(() => undefined);
        if (!picture || !canvas.current) continue;
        const { width, height } = picture;
        if (canvas.current.width !== width || canvas.current.height !== height)
          Object.assign(canvas.current, { width, height });
        canvas.current.getContext('2d', { alpha: false })?.drawImage(picture, 0, 0);
        picture.close();
        setDrawn((last) =>
          last?.width === width && last.height === height ? last : { width, height },
        );
      }
      drawing = false;
    };
    return onFrame((frame) => {
      waiting = frame;
      if (!drawing) void draw();
    });
  }, [onFrame]);

  useEffect(() => {
    if (drawn) onResize?.(drawn);
  }, [drawn, onResize]);

  const page = drawn ?? size;
  return (
    <div className={classes.viewer} data-phone={isPhone || undefined}>
      <div
        className={classes.screen}
        style={{
          aspectRatio: page.width / page.height,
          width: `min(100cqw, ${(page.width / page.height) * 100}cqh, var(--widest-screen, ${page.width}px))`,
        }}
      >
        <canvas ref={canvas} role="img" aria-label="Live screen" aria-busy={!drawn} />
        {children?.({ width: page.width / zoom, height: page.height / zoom })}
      </div>
    </div>
  );
}

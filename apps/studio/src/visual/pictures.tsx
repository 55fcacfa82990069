import type { Schemas } from '@matinee/api-client';
import type { VisualDifference } from '@matinee/results';
import type { ReactElement, SVGProps } from 'react';
import type { Baseline } from './queries.ts';
import classes from './visual.module.css';

export type Rectangle = Schemas['Rectangle'];

export interface Image {
  url: string;
  width: number;
  height: number;
}

/** Two pictures of one screen, and how they differ. */
export interface Pair extends Pick<VisualDifference, 'regions'> {
  /** Absent if it has been deleted. */
  expected?: Image;
  actual: Image;
  diffUrl: string;
  masks?: Rectangle[];
}

export function pairOf({ imageUrl, width, height, masks, change }: Baseline): Pair | undefined {
  if (!change) return undefined;
  const { expectedUrl, diffUrl, regions, resized } = change;
  return {
    expected: expectedUrl ? { url: expectedUrl, width, height, ...resized?.from } : undefined,
    actual: { url: imageUrl, width, height },
    diffUrl,
    regions,
    masks,
  };
}

export function grown({ x, y, width, height }: Rectangle, by: number): Rectangle {
  return { x: x - by, y: y - by, width: width + by * 2, height: height + by * 2 };
}

/** A canvas whose units are the pixels of a screenshot, showing this part of it. */
export function Canvas({
  label,
  view: { x = 0, y = 0, width, height },
  className = '',
  ...rest
}: SVGProps<SVGSVGElement> & {
  /** Without one, it is decoration. */
  label?: string;
  view: Partial<Rectangle> & Pick<Rectangle, 'width' | 'height'>;
}): ReactElement {
  return (
    <svg
      role="img"
      aria-label={label}
      aria-hidden={label === undefined}
      viewBox={`${x} ${y} ${width} ${height}`}
      width={width}
      height={height}
      className={`${classes.picture} ${className}`}
      {...rest}
    />
  );
}

export function Layer({
  image: { url, width, height },
  ...rest
}: SVGProps<SVGImageElement> & { image: Image }): ReactElement {
  return <image href={url} width={width} height={height} {...rest} />;
}

export function Masks({ masks = [] }: { masks?: Rectangle[] }): ReactElement[] {
  return masks.map((mask, index) => <rect key={index} {...mask} className={classes.mask} />);
}

import { Checkbox, Group, SegmentedControl, Slider, Text } from '@mantine/core';
import { useInputState, useLocalStorage } from '@mantine/hooks';
import { ArrowRight } from 'lucide-react';
import { type PointerEvent, type ReactElement, type ReactNode, useState } from 'react';
import { useHotkey } from '../shared/hotkeys.ts';
import { Canvas, grown, Layer, Masks, type Pair } from './pictures.tsx';
import classes from './visual.module.css';

const modes = ['Side by side', 'Swipe', 'Onion skin', 'Highlighted'] as const;
type Mode = (typeof modes)[number];
const maxCloseUps = 8;

/** Each changed region, enlarged: one digit is hard to find on a whole page. */
function CloseUps({ pair: { expected, actual, regions } }: { pair: Pair }): ReactElement {
  return (
    <ul className={classes.closeUps} aria-label="What changed" tabIndex={0}>
      {regions.slice(0, maxCloseUps).map((region, index) => (
        <li key={index}>
          <Text size="xs" fw={500} truncate mb={4} title={region.element}>
            {region.element ?? `${region.width}×${region.height} at ${region.x}, ${region.y}`}
          </Text>
          <Group gap={6} wrap="nowrap">
            {expected && (
              <Canvas label="Before" view={grown(region, 12)}>
                <Layer image={expected} />
              </Canvas>
            )}
            <ArrowRight size={14} />
            <Canvas label="After" view={grown(region, 12)}>
              <Layer image={actual} />
            </Canvas>
          </Group>
        </li>
      ))}
    </ul>
  );
}

export function Comparison({ pair }: { pair: Pair }): ReactElement {
  const { expected, actual, diffUrl, regions, masks } = pair;
  const [chosen, setMode] = useLocalStorage<Mode>({
    key: 'matinee-comparison',
    defaultValue: 'Side by side',
    getInitialValueInEffect: false,
  });
  const mode = expected && modes.includes(chosen) ? chosen : 'Highlighted';
  const [percent, setPercent] = useState(50);
  const [isFullSize, setFullSize] = useInputState(false);
  const [hasOutlines, setOutlines] = useInputState(true);
  useHotkey('nextView', () => setMode(modes[modes.indexOf(mode) + 1] ?? modes[0]));

  const view = {
    width: Math.max(actual.width, expected?.width ?? 0),
    height: Math.max(actual.height, expected?.height ?? 0),
  };
  const split = (view.width * percent) / 100;
  const followPointer = ({ buttons, clientX, currentTarget }: PointerEvent): void => {
    if (mode !== 'Swipe' || buttons !== 1) return;
    const { left, width } = currentTarget.getBoundingClientRect();
    setPercent(Math.round(((clientX - left) / width) * 100));
  };
  const figure = (captions: string[], layers: ReactNode): ReactElement => (
    <figure>
      <figcaption>
        {captions.map((caption) => (
          <span key={caption}>{caption}</span>
        ))}
      </figcaption>
      <Canvas
        label={captions.join(' and ')}
        view={view}
        className={mode === 'Swipe' ? classes.drawable : undefined}
        onPointerDown={followPointer}
        onPointerMove={followPointer}
      >
        {layers}
        <Masks masks={masks} />
        {hasOutlines &&
          mode !== 'Highlighted' &&
          regions.map((region, index) => (
            <rect key={index} {...grown(region, 5)} rx={3} className={classes.outline} />
          ))}
      </Canvas>
    </figure>
  );
  const before = expected && <Layer image={expected} />;
  const viewer: Record<Mode, ReactNode> = {
    'Side by side': (
      <>
        {figure(['Baseline'], before)}
        {figure(['This run'], <Layer image={actual} />)}
      </>
    ),
    Swipe: figure(
      ['Baseline', 'This run'],
      <>
        <Layer image={actual} />
        <svg width={split} height={view.height}>
          {before}
        </svg>
        <line x1={split} x2={split} y2={view.height} className={classes.outline} />
      </>,
    ),
    'Onion skin': figure(
      [`Baseline ${100 - percent}%`, `This run ${percent}%`],
      <>
        {before}
        <Layer image={actual} opacity={percent / 100} />
      </>,
    ),
    Highlighted: figure(['Changed pixels'], <Layer image={{ ...view, url: diffUrl }} />),
  };

  return (
    <div className={classes.comparison}>
      <div className={classes.bar}>
        <SegmentedControl
          size="xs"
          aria-label="View"
          data={[...modes]}
          disabled={!expected}
          value={mode}
          onChange={setMode}
        />
        {(mode === 'Swipe' || mode === 'Onion skin') && (
          <Slider
            w={160}
            size="sm"
            label={null}
            thumbLabel={mode === 'Swipe' ? 'Where the pictures meet' : 'How much of this run shows'}
            value={percent}
            onChange={setPercent}
          />
        )}
        <Checkbox
          size="xs"
          ml="auto"
          label="Outlines"
          disabled={mode === 'Highlighted'}
          checked={hasOutlines}
          onChange={setOutlines}
        />
        <Checkbox size="xs" label="Full size" checked={isFullSize} onChange={setFullSize} />
      </div>
      <section
        className={classes.viewer}
        aria-label="Comparison"
        tabIndex={0}
        data-full-size={isFullSize || undefined}
      >
        {viewer[mode]}
      </section>
      {regions.length > 0 && <CloseUps pair={pair} />}
    </div>
  );
}

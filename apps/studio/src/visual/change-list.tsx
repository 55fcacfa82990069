import { Badge, Text, UnstyledButton } from '@mantine/core';
import { type ReactElement, useEffect, useRef } from 'react';
import { Canvas, grown, Layer } from './pictures.tsx';
import type { Change } from './queries.ts';
import classes from './visual.module.css';

interface ChangeListProps {
  changes: Change[];
  selected: Change;
  onSelect: (change: Change) => void;
}

export function ChangeList({ changes, selected, onSelect }: ChangeListProps): ReactElement {
  const list = useRef<HTMLElement>(null);
  useEffect(() => {
    list.current?.querySelector('[aria-current]')?.scrollIntoView({ block: 'nearest' });
  }, [selected.id]);
  const place = changes.indexOf(selected);
  return (
    <nav ref={list} className={classes.changes} aria-label="Changes">
      {changes.map((change, index) => {
        const [first] = change.baselines;
        if (!first) return undefined;
        const { title, testName, imageUrl: url, width, height } = first;
        const [region] = first.change?.regions ?? [];
        const tests = new Set(change.baselines.map(({ uiTestId }) => uiTestId)).size;
        const isShared = change.baselines.length > 1;
        return (
          <UnstyledButton
            key={change.id}
            className={classes.change}
            aria-current={change === selected || undefined}
            onClick={() => onSelect(change)}
          >
            <Canvas view={region ? grown(region, 16) : { width, height }}>
              {/* An SVG image can't load lazily, and a long list would fetch every screenshot. */}
              {Math.abs(index - place) < 30 && <Layer image={{ url, width, height }} />}
            </Canvas>
            <span>
              <Text span display="block" size="sm" fw={500} truncate>
                {(isShared && region?.element) || title}
              </Text>
              <Text span display="block" size="xs" truncate>
                {tests > 1 ? `In ${tests} tests` : testName}
              </Text>
            </span>
            {isShared && (
              <Badge component="div" color="gray" title="Screens with this change">
                {change.baselines.length}
              </Badge>
            )}
          </UnstyledButton>
        );
      })}
    </nav>
  );
}

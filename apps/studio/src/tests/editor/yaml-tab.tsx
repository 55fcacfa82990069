import { Anchor, Stack } from '@mantine/core';
import type { Test } from '@matinee/steps';
import {
  describeProblem,
  formatTest,
  InvalidText,
  parseTestText,
  type TextProblem,
} from '@matinee/steps/text';
import { type ReactElement, useEffectEvent, useLayoutEffect, useMemo, useRef } from 'react';
import { flushSync } from 'react-dom';
import { useCan } from '../../shared/api.ts';
import { Caption } from '../../shared/text.tsx';
import { type CodeEditor, createCodeEditor } from './code-editor.ts';
import type { Draft } from './draft.ts';
import classes from './editor.module.css';

function read(text: string): { test?: Test; problems: TextProblem[] } {
  try {
    return { test: parseTestText(text), problems: [] };
  } catch (error) {
    if (error instanceof InvalidText) return { problems: error.problems };
    throw error;
  }
}

export function YamlTab({ draft }: { draft: Draft }): ReactElement {
  const { write } = useCan();
  const text = useMemo(() => draft.yaml?.text ?? formatTest(draft.test), [draft.yaml, draft.test]);
  const { problems } = useMemo(() => read(text), [text]);
  const parent = useRef<HTMLDivElement>(null);
  const editor = useRef<CodeEditor>(undefined);

  // At once, or a render with older text could overwrite what has been typed since.
  const type = useEffectEvent((typed: string) => {
    const { test } = read(typed);
    flushSync(() =>
      draft.change({ test: test ?? draft.test, yaml: { text: typed, isBroken: !test } }),
    );
  });
  useLayoutEffect(() => {
    if (parent.current)
      editor.current = createCodeEditor(parent.current, write ? (typed) => type(typed) : undefined);
    return () => editor.current?.destroy();
  }, [write]);
  useLayoutEffect(() => editor.current?.show(text, problems), [text, problems]);

  return (
    <div className={classes.pane}>
      <div ref={parent} className={classes.code} />
      {write && (
        <Stack
          className={classes.footer}
          gap={2}
          align="flex-start"
          role="status"
          aria-label="Problems"
        >
          {problems.map((problem, index) => (
            <Anchor
              key={index}
              component="button"
              size="xs"
              ta="left"
              c="var(--mantine-color-red-text)"
              onClick={() => editor.current?.goTo(problem)}
            >
              {describeProblem(problem)}
            </Anchor>
          ))}
          {problems.length === 0 && (
            <Caption>
              No problems. This is the same draft as in the forms. Comments and layout aren't saved.
            </Caption>
          )}
        </Stack>
      )}
    </div>
  );
}

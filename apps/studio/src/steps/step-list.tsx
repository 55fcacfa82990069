import {
  closestCenter,
  DndContext,
  type DragEndEvent,
  KeyboardSensor,
  PointerSensor,
  useSensor,
  useSensors,
} from '@dnd-kit/core';
import {
  SortableContext,
  sortableKeyboardCoordinates,
  verticalListSortingStrategy,
} from '@dnd-kit/sortable';
import { useCallbackRef } from '@mantine/hooks';
import type { StepResult } from '@matinee/results';
import type { Step } from '@matinee/steps';
import { type ReactElement, type ReactNode, useMemo } from 'react';
import { StepCard } from './step-card.tsx';
import type { StepEdits } from './step-edits.ts';
import { ListContext } from './step-menu.tsx';
import classes from './steps.module.css';

interface StepListProps {
  label: string;
  steps: Step[];
  /** Without them the list can only be read. */
  edits?: StepEdits;
  /** The card whose form shows. */
  open?: number;
  onOpen?: (index: number | undefined) => void;
  renderForm?: (step: Step, index: number) => ReactNode;
  /** More items for a card's menu. */
  renderMenu?: (step: Step, index: number) => ReactNode;
  resultOf?: (step: Step, index: number) => Pick<StepResult, 'status' | 'error'> | undefined;
  /** The number of the first card. */
  start?: number;
}

const byPointer = { activationConstraint: { distance: 4 } };
const byKeyboard = { coordinateGetter: sortableKeyboardCoordinates };

/** Step cards that can be dragged, by pointer or keyboard, and changed from their menus. */
export function StepList({
  label,
  steps,
  edits,
  open,
  onOpen,
  renderForm,
  renderMenu,
  resultOf,
  start = 1,
}: StepListProps): ReactElement {
  const sensors = useSensors(
    useSensor(PointerSensor, byPointer),
    useSensor(KeyboardSensor, byKeyboard),
  );
  // Cards go by their place, so a form closes before the places change under it.
  const afterClosing =
    <Given extends unknown[]>(edit: (...given: Given) => void) =>
    (...given: Given): void => {
      onOpen?.(undefined);
      edit(...given);
    };
  const closing = edits && {
    ...edits,
    move: afterClosing(edits.move),
    remove: afterClosing(edits.remove),
    insert: afterClosing(edits.insert),
  };
  const drop = ({ active, over }: DragEndEvent): void => {
    if (over && over.id !== active.id)
      closing?.move(Number(active.id) - start, Number(over.id) - start);
  };
  // These stay the same between renders, so that only the cards that changed render again.
  const count = steps.length;
  const numbers = useMemo(
    () => Array.from({ length: count }, (_step, index) => index + start),
    [count, start],
  );
  const replace = useCallbackRef((index: number, step: Step) => edits?.replace(index, step));
  const toggle = useCallbackRef((index: number) => onOpen?.(open === index ? undefined : index));

  return (
    <DndContext sensors={sensors} collisionDetection={closestCenter} onDragEnd={drop}>
      <SortableContext items={numbers} strategy={verticalListSortingStrategy}>
        <ListContext value={closing && { steps, edits: closing, renderMenu }}>
          <ol className={classes.list} aria-label={label}>
            {steps.map((step, index) => (
              <StepCard
                key={index}
                step={step}
                index={index}
                number={index + start}
                onReplace={edits && replace}
                result={resultOf?.(step, index)}
                onToggle={renderForm && toggle}
              >
                {open === index && renderForm?.(step, index)}
              </StepCard>
            ))}
          </ol>
        </ListContext>
      </SortableContext>
    </DndContext>
  );
}

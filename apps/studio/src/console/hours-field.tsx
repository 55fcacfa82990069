import { Input, SegmentedControl, Stack } from '@mantine/core';
import { type ReactElement, useState } from 'react';
import classes from './hours.module.css';

const days = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];
const hours = Array.from({ length: 24 }, (_unused, hour) => hour);
const choices = [
  { value: 'always', label: 'Always' },
  { value: 'nights', label: 'Nights, 22–06' },
  { value: 'business', label: 'Mon–Fri, 09–18' },
  { value: 'custom', label: 'Custom' },
];

/** Each painted hour is a span of its own, such as `mon 9-10`. Spans that were written by hand stay as they are. */
const spanOf = (day: string, hour: number): string => `${day} ${hour}-${hour + 1}`;

export function HoursField({
  value,
  disabled,
  onChange,
}: {
  value: string;
  disabled: boolean;
  onChange: (hours: string) => void;
}): ReactElement {
  const choice = choices.slice(0, -1).some((preset) => preset.value === value) ? value : 'custom';
  const spans =
    choice === 'custom'
      ? value
          .split(',')
          .map((span) => span.trim())
          .filter(Boolean)
      : [];
  const written = spans.filter(
    (span) => !days.some((day) => hours.some((hour) => spanOf(day, hour) === span)),
  );
  const [brush, setBrush] = useState(true);
  const paint = (span: string, on: boolean): void =>
    onChange([...spans.filter((other) => other !== span), ...(on ? [span] : [])].join(', '));

  return (
    <Input.Wrapper
      label="Available"
      labelElement="div"
      description={
        written.length > 0 ? `Also ${written.join(', ')}` : "In this machine's time zone"
      }
    >
      <Stack gap="xs" mt={6}>
        <SegmentedControl
          aria-label="Available"
          disabled={disabled}
          data={choices}
          value={choice}
          onChange={(chosen) => onChange(chosen === 'custom' ? '' : chosen)}
        />
        {choice === 'custom' && (
          <div className={classes.week} role="group" aria-label="Hours of the week">
            <span />
            {hours.map((hour) => (
              <span key={hour}>{hour % 3 === 0 && hour}</span>
            ))}
            {days.flatMap((day) => [
              <span key={day}>{day}</span>,
              ...hours.map((hour) => {
                const span = spanOf(day, hour);
                const isOn = spans.includes(span);
                return (
                  <button
                    key={span}
                    type="button"
                    aria-label={span}
                    aria-pressed={isOn}
                    disabled={disabled}
                    onPointerDown={() => {
                      setBrush(!isOn);
                      paint(span, !isOn);
                    }}
                    onPointerEnter={({ buttons }) => buttons === 1 && paint(span, brush)}
                    onClick={({ detail }) => detail === 0 && paint(span, !isOn)}
                  />
                );
              }),
            ])}
          </div>
        )}
      </Stack>
    </Input.Wrapper>
  );
}

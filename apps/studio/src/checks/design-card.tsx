import { Anchor, Badge, Stack, Text } from '@mantine/core';
import { describeTokens, type VisualAssessment } from '@matinee/results';
import type { ReactElement } from 'react';
import { Caption } from '../shared/text.tsx';
import { Card } from './card.tsx';

const colours = {
  good: 'green',
  acceptable: 'orange',
  poor: 'red',
  high: 'red',
  medium: 'orange',
  low: 'gray',
};

export function DesignCard({
  report: { notEvaluated, score, verdict, summary, findings = [], model, tokens },
  picture,
}: {
  report: VisualAssessment;
  picture?: string;
}): ReactElement {
  return (
    <Card
      title="Design review"
      summary={
        <Badge color={verdict ? colours[verdict] : 'orange'}>
          {verdict ? `${score} of 100, ${verdict}` : 'Not evaluated'}
        </Badge>
      }
    >
      <Stack gap={6}>
        <Text size="sm">
          {notEvaluated === undefined ? summary : `Nobody looked. ${notEvaluated}.`}
        </Text>
        {findings.map(({ severity, title, detail }, index) => (
          <Text key={index} component="div" size="sm">
            <Badge color={colours[severity]} mr={6}>
              {severity}
            </Badge>
            <b>{title}.</b> {detail}
          </Text>
        ))}
        <Caption>
          {tokens && `${model}, ${describeTokens(tokens)}. `}
          {picture && (
            <Anchor href={picture} target="_blank" underline="always" inherit>
              The picture
            </Anchor>
          )}
        </Caption>
      </Stack>
    </Card>
  );
}

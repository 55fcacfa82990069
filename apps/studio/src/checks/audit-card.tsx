import { Alert, Anchor, Badge } from '@mantine/core';
import { counted } from '@matinee/basics';
import { type AuditFinding, type AuditReport, auditSummary } from '@matinee/results';
import type { ReactElement } from 'react';
import { Caption } from '../shared/text.tsx';
import { Card } from './card.tsx';
import { ElementLink } from './element-highlight.tsx';
import classes from './checks.module.css';

const colours = { critical: 'red', serious: 'orange', moderate: 'blue', minor: 'gray' };
const openUpTo = 3;

function byRule(findings: AuditFinding[]): [first: AuditFinding, all: AuditFinding[]][] {
  const rules = new Map<string, [AuditFinding, AuditFinding[]]>();
  for (const finding of findings) {
    const key = `${finding.rule} ${finding.message}`;
    rules.set(key, rules.get(key) ?? [finding, []]);
    rules.get(key)?.[1].push(finding);
  }
  return [...rules.values()];
}

export function AuditCard({ report }: { report: AuditReport }): ReactElement {
  const { axe, undecided } = report;
  const rules = byRule(report.findings);
  return (
    <Card title="Accessibility" summary={auditSummary(report)}>
      {axe.skipped && (
        <Alert color="orange" py={6} my={6} title="This audit is incomplete">
          {axe.skipped}
        </Alert>
      )}
      {rules.map(([{ rule, severity, message, helpUrl }, findings], index) => {
        const count = axe.rules.find(({ id }) => `axe:${id}` === rule)?.count ?? findings.length;
        return (
          <details key={rule + message} className={classes.row} open={index < openUpTo}>
            <summary className="mantine-focus-auto">
              <Badge color={colours[severity]} size="sm" w={78} mr={8}>
                {severity}
              </Badge>
              {message}{' '}
              <span className={classes.dimmed}>{count > 1 ? `${rule} ×${count}` : rule}</span>
            </summary>
            <ul className={classes.findings}>
              {findings.map(({ element, detail }, at) => (
                <li key={at}>
                  <ElementLink element={element} />
                  {detail !== findings[at - 1]?.detail && (
                    <div className={classes.dimmed}>{detail}</div>
                  )}
                </li>
              ))}
              {count > findings.length && (
                <li className={classes.dimmed}>and {count - findings.length} more</li>
              )}
              {helpUrl?.startsWith('https://') && (
                <li>
                  <Anchor href={helpUrl} target="_blank" rel="noreferrer" inherit>
                    How to fix it
                  </Anchor>
                </li>
              )}
            </ul>
          </details>
        );
      })}
      <Caption mt={6}>
        {axe.version && `Checked with axe-core ${axe.version}. `}
        {undecided > 0 &&
          `The contrast of ${counted(undecided, 'text')} couldn't be worked out, as on an image.`}
      </Caption>
    </Card>
  );
}

import { Alert, Button, Group, Modal, Text } from '@mantine/core';
import { ApiError, dataOf } from '@matinee/api-client';
import { useMutation } from '@tanstack/react-query';
import { getRouteApi, useBlocker, useNavigate } from '@tanstack/react-router';
import { type ReactElement, useId, useState } from 'react';
import { api, refresh, withId } from '../shared/api.ts';
import { SmallButton } from '../shared/controls.tsx';
import { submitting } from '../shared/forms.ts';
import { Page, Pending } from '../shared/page.tsx';
import { PlanForm } from './plan-form.tsx';
import { type Plan, type PlanInput, usePlan } from './queries.ts';

const route = getRouteApi('/ui/plans/$planId/edit');

function Editor({ saved }: { saved?: Plan }): ReactElement {
  const navigate = useNavigate();
  const formId = useId();
  const [opened] = useState<PlanInput>(saved ?? { name: '', tests: {} });
  const [plan, setPlan] = useState(opened);
  const leave = (planId?: string): Promise<void> =>
    planId
      ? navigate({ to: '/ui/plans/$planId', params: { planId }, ignoreBlocker: true })
      : navigate({ to: '/ui/plans', ignoreBlocker: true });
  const save = useMutation({
    mutationFn: (body: PlanInput) =>
      dataOf(
        saved
          ? api.PUT('/api/v1/plans/{id}', { ...withId(saved.id), body })
          : api.POST('/api/v1/plans', { body }),
      ),
    async onSuccess({ id }) {
      await refresh('/api/v1/plans');
      await leave(id);
    },
    meta: { failure: false },
  });
  const blocker = useBlocker({
    shouldBlockFn: () => true,
    disabled: plan === opened,
    withResolver: true,
  });

  return (
    <Page
      title={saved ? `Edit ${saved.name}` : 'New plan'}
      actions={
        <>
          <SmallButton onClick={() => void leave(saved?.id)}>Cancel</SmallButton>
          <Button size="xs" type="submit" form={formId} loading={save.isPending}>
            Save
          </Button>
        </>
      }
    >
      {save.error && (
        <Alert
          color="red"
          title="This plan isn't saved"
          mb="md"
          pos="sticky"
          top={0}
          style={{ whiteSpace: 'pre-wrap', zIndex: 2 }}
        >
          <Group justify="space-between">
            {save.error.message}
            {save.error instanceof ApiError && save.error.code === 'stale' && (
              <SmallButton onClick={() => save.mutate({ ...plan, updatedAt: undefined })}>
                Replace their changes with mine
              </SmallButton>
            )}
          </Group>
        </Alert>
      )}
      <form id={formId} onSubmit={submitting(() => save.mutate(plan))}>
        <PlanForm
          plan={plan}
          set={(change) => {
            setPlan((last) => ({ ...last, ...change }));
            if (save.isError) save.reset();
          }}
        />
      </form>
      <Modal
        opened={blocker.status === 'blocked'}
        title="Leave with unsaved changes?"
        onClose={() => blocker.reset?.()}
      >
        <Text size="sm">Your changes to this plan aren't saved yet.</Text>
        <Group justify="flex-end" gap="xs" mt="lg">
          <Button size="xs" variant="subtle" color="red" onClick={blocker.proceed}>
            Discard and leave
          </Button>
          <SmallButton data-autofocus onClick={blocker.reset}>
            Stay
          </SmallButton>
        </Group>
      </Modal>
    </Page>
  );
}

export const NewPlan = (): ReactElement => <Editor />;

export function EditPlan(): ReactElement {
  const { data, error, refetch, isFetchedAfterMount } = usePlan(route.useParams().planId);
  if (data && isFetchedAfterMount) return <Editor key={data.id} saved={data} />;
  return <Pending error={error} retry={refetch} />;
}

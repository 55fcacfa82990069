import { notifications } from '@mantine/notifications';
import { dataOf } from '@matinee/api-client';
import { useMutation } from '@tanstack/react-query';
import { Send } from 'lucide-react';
import type { ReactElement } from 'react';
import { refresh } from '../shared/api.ts';
import { IconButton } from '../shared/controls.tsx';
import { triggerOf } from '../shared/forms.ts';
import type { Delivery } from './queries.ts';

interface SendButtonProps {
  verb: string;
  name: string;
  send: () => Promise<{ data?: Delivery }>;
}

/** Sends one message now, and says what came of it. */
export function SendButton({ verb, name, send }: SendButtonProps): ReactElement {
  const sending = useMutation({
    mutationFn: () => dataOf(send()),
    onSuccess({ status, detail }) {
      const arrived = status === 'delivered';
      notifications.show({
        color: arrived ? 'green' : 'red',
        title: arrived ? 'It was delivered' : "It wasn't delivered",
        message: detail,
      });
      return refresh('/api/v1/notifications');
    },
  });
  return (
    <IconButton
      label={verb}
      icon={<Send size={15} />}
      aria-label={`${verb} to ${name}`}
      {...triggerOf(sending)}
    />
  );
}

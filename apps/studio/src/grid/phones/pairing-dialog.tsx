import {
  Alert,
  Button,
  Code as InlineCode,
  Group,
  Modal,
  NativeSelect,
  Stack,
  Text,
} from '@mantine/core';
import { useInputState } from '@mantine/hooks';
import type { Schemas } from '@matinee/api-client';
import { QRCodeSVG } from 'qrcode.react';
import { type ReactElement, useState } from 'react';
import { $api, api } from '../../shared/api.ts';
import { SmallButton } from '../../shared/controls.tsx';
import { triggerOf } from '../../shared/forms.ts';
import { CopyIcon } from '../../shared/no-runner.tsx';
import { Failure, Pending } from '../../shared/page.tsx';
import { Muted } from '../../shared/text.tsx';
import { type Phone, refetchInterval, usePhoneChange } from './queries.ts';

type PairingAddresses = Schemas['PairingAddresses'];

/** A code lasts five minutes. */
const renewCodeMs = 4 * 60_000;
const loopback = /^(localhost|127\.[\d.]+|\[::1])$/;
const isLocal = loopback.test(location.hostname);

function WindowForm({ networks }: PairingAddresses): ReactElement {
  const [address, setAddress] = useInputState(networks[0]?.address ?? '');
  const [minutes, setMinutes] = useState(15);
  const open = usePhoneChange(
    () => api.PUT('/api/v1/companion/pairing-window', { body: { address, minutes } }),
    "The window wasn't opened",
  );
  return (
    <Stack gap="sm">
      <Text size="sm">
        A pairing window lets phones on one network in for a while. It serves only what a phone
        needs: the studio and the API stay out of reach.
      </Text>
      <Group gap="xs" wrap="nowrap">
        <NativeSelect
          flex={1}
          label="The phone’s network"
          value={address}
          onChange={setAddress}
          data={networks.map(({ name, address: value, isLoopback }) => ({
            value,
            label: `${value} (${isLoopback ? 'over USB' : name})`,
          }))}
        />
        <NativeSelect
          label="Open for"
          value={minutes}
          onChange={({ target }) => setMinutes(Number(target.value))}
          data={[5, 15, 30, 60].map((value) => ({ value: `${value}`, label: `${value} minutes` }))}
        />
      </Group>
      {!networks.find((network) => network.address === address)?.isLoopback && (
        <Muted>It is plain HTTP, so choose a network that you trust.</Muted>
      )}
      <Button {...triggerOf(open)}>Open pairing window</Button>
    </Stack>
  );
}

function OpenWindow({ closesAt, mayClose }: { closesAt: string; mayClose: boolean }): ReactElement {
  const close = usePhoneChange(() => api.DELETE('/api/v1/companion/pairing-window'));
  const time = new Date(closesAt).toLocaleTimeString('en', { timeStyle: 'short' });
  return (
    <Group justify="space-between" wrap="nowrap">
      <Text size="sm">The window is open until {time}. After that, phones wait for the next.</Text>
      {mayClose && (
        <SmallButton flex="none" onClick={() => close.mutate()}>
          Turn pairing off
        </SmallButton>
      )}
    </Group>
  );
}

function Code({ urls, own }: { urls: string[]; own: string[] }): ReactElement {
  const [chosen, choose] = useInputState('');
  const url = urls.includes(chosen) ? chosen : (urls[0] ?? '');
  const offer = $api.useQuery(
    'post',
    '/api/v1/companion/pairings',
    { body: { url } },
    { refetchInterval: renewCodeMs, gcTime: 0 },
  );
  const { data: check } = $api.useQuery(
    'post',
    '/api/v1/companion/address-check',
    { body: { url } },
    { enabled: own.includes(url), gcTime: 0 },
  );
  const { hostname, port } = new URL(url);
  const unchecked = own.includes(url) ? 'Checking…' : 'Unverified. Scan the code to try it.';
  const verdict = check?.reachable
    ? 'The server answers here.'
    : `The server couldn’t reach itself here. ${check?.reason}.`;
  return (
    <Stack gap="sm">
      <NativeSelect
        label="Address"
        description={check ? verdict : unchecked}
        data={urls}
        value={url}
        onChange={choose}
      />
      {loopback.test(hostname) && port && (
        <Text size="sm">
          Plug the phone in, and run{' '}
          <InlineCode>{`adb reverse tcp:${port} tcp:${port}`}</InlineCode>
        </Text>
      )}
      {offer.error && <Failure error={offer.error} />}
      {offer.data && (
        <Stack align="center" gap={4}>
          <QRCodeSVG value={offer.data.link} size={232} marginSize={4} title="Pairing code" />
          <Group gap={4}>
            <Muted>Scan it with the companion app. It works once.</Muted>
            <CopyIcon text={offer.data.link} what="the pairing link" />
          </Group>
        </Stack>
      )}
    </Stack>
  );
}

function Steps(reach: PairingAddresses): ReactElement {
  const { addresses, hasWindow, window: open, networks } = reach;
  const own = addresses.map(({ url }) => url);
  const urls = [...new Set([...own, ...(isLocal ? [] : [location.origin])])];
  const mayOpen = networks.length > 0;
  if (urls.length > 0)
    return (
      <Stack>
        <Code urls={urls} own={own} />
        {open && <OpenWindow closesAt={open.closesAt} mayClose={mayOpen} />}
      </Stack>
    );
  if (mayOpen) return <WindowForm {...reach} />;
  return (
    <Text size="sm">
      No phone can reach this server.{' '}
      {hasWindow
        ? 'Ask an admin of the installation to open the pairing window.'
        : 'Open the studio at an address that phones can reach, or set MATINEE_PUBLIC_URL.'}
    </Text>
  );
}

export function PairingDialog({
  phones,
  close,
}: {
  phones: Phone[];
  close: () => void;
}): ReactElement {
  const [known] = useState(() => new Set(phones.map(({ id }) => id)));
  const paired = phones.find(({ id }) => !known.has(id));
  const { data: reach, error } = $api.useQuery(
    'get',
    '/api/v1/companion/addresses',
    {},
    { refetchInterval },
  );
  const pending = <Pending error={error} />;
  return (
    <Modal opened onClose={close} title="Pair a phone">
      {paired ? (
        <Stack>
          <Alert color="green">“{paired.name}” is paired.</Alert>
          <Button onClick={close}>Done</Button>
        </Stack>
      ) : (
        (reach && <Steps {...reach} />) || pending
      )}
    </Modal>
  );
}

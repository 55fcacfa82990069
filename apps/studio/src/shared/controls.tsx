import {
  ActionIcon,
  type ActionIconProps,
  Anchor,
  type AnchorProps,
  Button,
  type ButtonProps,
  type ElementProps,
  FileButton,
  Menu,
  type MenuItemProps,
  Tooltip,
} from '@mantine/core';
import type { UseInfiniteQueryResult } from '@tanstack/react-query';
import { createLink } from '@tanstack/react-router';
import { ArrowLeft, type LucideIcon } from 'lucide-react';
import type { ReactElement, ReactNode } from 'react';

type AsButton<Props> = Props & ElementProps<'button', keyof Props & string>;
type AsAnchor<Props> = Props & ElementProps<'a', keyof Props & string>;
type WithIcon<Props> = Props & { icon?: LucideIcon };

const iconBefore = (Icon?: LucideIcon): ReactNode => Icon && <Icon size={14} />;

/** The button of toolbars, rows and panels. */
export function SmallButton({ icon, ...button }: AsButton<WithIcon<ButtonProps>>): ReactElement {
  return <Button size="xs" variant="default" leftSection={iconBefore(icon)} {...button} />;
}

export function MenuItem({ icon, ...item }: AsButton<WithIcon<MenuItemProps>>): ReactElement {
  return <Menu.Item leftSection={iconBefore(icon)} {...item} />;
}

/** `label` is its tooltip, and also its name unless it has an `aria-label`. */
export function IconButton({
  label,
  icon,
  ...button
}: AsButton<ActionIconProps> & { label: string; icon: ReactNode }): ReactElement {
  return (
    <Tooltip label={label}>
      <ActionIcon aria-label={label} {...button}>
        {icon}
      </ActionIcon>
    </Tooltip>
  );
}

// Links to the studio's own pages, which take the router's `to`, `params` and `search`.

export const TextLink = createLink((props: AsAnchor<AnchorProps>) => <Anchor {...props} />);

export const ButtonLink = createLink(({ icon, ...button }: AsAnchor<WithIcon<ButtonProps>>) => (
  <Button component="a" leftSection={iconBefore(icon)} {...button} />
));

export const BackLink = createLink(
  ({ label, ...link }: AsAnchor<ActionIconProps> & { label: string }) => (
    <Tooltip label={label}>
      <ActionIcon component="a" aria-label={label} ml={-6} {...link}>
        <ArrowLeft size={18} />
      </ActionIcon>
    </Tooltip>
  ),
);

interface UploadButtonProps extends ButtonProps {
  accept?: string;
  multiple?: boolean;
  onChoose: (...files: [File, ...File[]]) => void;
}

export function UploadButton({
  accept,
  multiple,
  onChoose,
  ...button
}: UploadButtonProps): ReactElement {
  return (
    <FileButton
      accept={accept}
      multiple={multiple}
      // So that a file can be chosen again once it is mended.
      inputProps={{ onClick: ({ currentTarget }) => (currentTarget.value = '') }}
      onChange={(chosen) => {
        const [first, ...rest] = [chosen ?? []].flat();
        if (first) onChoose(first, ...rest);
      }}
    >
      {(opener) => <Button {...opener} {...button} />}
    </FileButton>
  );
}

/** Reads the next page of a list, and shows only while there is one. */
export function LoadMore({
  list,
  ...button
}: ButtonProps & { list: UseInfiniteQueryResult }): ReactNode {
  const load = (): void => void list.fetchNextPage();
  return (
    list.hasNextPage && <SmallButton loading={list.isFetchingNextPage} onClick={load} {...button} />
  );
}

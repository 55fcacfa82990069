import { ActionIcon } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import { getRouteApi, Link } from '@tanstack/react-router';
import { ChevronDown, ChevronRight, Layers, Pencil, Tag, Trash2 } from 'lucide-react';
import { type ReactElement, type ReactNode, useState } from 'react';
import { useCan } from '../../shared/api.ts';
import { IconButton } from '../../shared/controls.tsx';
import { groupsQuery } from '../queries.ts';
import { RenameFolderDialog } from './dialogs.tsx';
import classes from './list.module.css';

const route = getRouteApi('/ui/tests');

interface Folder {
  path: string;
  /** Those in the folders inside it included. */
  tests: number;
  inside: Map<string, Folder>;
}

function treeOf(folders: { name: string; tests: number }[]): Folder {
  const top: Folder = { path: '', tests: 0, inside: new Map() };
  for (const { name, tests } of folders) {
    let folder = top;
    top.tests += tests;
    for (const part of name ? name.split('/') : []) {
      const path = folder === top ? part : `${folder.path}/${part}`;
      const inner = folder.inside.get(part) ?? { path, tests: 0, inside: new Map() };
      folder.inside.set(part, inner);
      inner.tests += tests;
      folder = inner;
    }
  }
  return top;
}

interface GroupLinkProps {
  filter: { folder?: string; tag?: string; deleted?: 'true' };
  icon?: ReactNode;
  name: string;
  count?: number;
}

function GroupLink({ filter, icon, name, count }: GroupLinkProps): ReactElement {
  const { search, sort } = route.useSearch();
  return (
    <Link
      to="/ui/tests"
      search={{ search, sort, folder: undefined, tag: undefined, deleted: undefined, ...filter }}
      activeOptions={{ explicitUndefined: true }}
      className="mantine-focus-auto"
    >
      {icon}
      <span className={classes.clipped}>{name}</span>{' '}
      <span className={classes.count}>{count?.toLocaleString('en')}</span>
    </Link>
  );
}

interface BranchProps {
  name: string;
  folder: Folder;
  depth: number;
  onRename?: (path: string) => void;
}

function Branch({
  name,
  folder: { path, tests, inside },
  depth,
  onRename,
}: BranchProps): ReactElement {
  const { folder: chosen } = route.useSearch();
  const [unfolded, setUnfolded] = useState<boolean>();
  const isOpen = unfolded ?? (depth === 0 || `${chosen}/`.startsWith(`${path}/`));
  return (
    <li>
      <div
        className={classes.group}
        style={{ paddingLeft: depth * 14 + (inside.size > 0 ? 0 : 23) }}
      >
        {inside.size > 0 && (
          <ActionIcon
            size={30}
            variant="transparent"
            aria-label={`Folders in ${name}`}
            aria-expanded={isOpen}
            onClick={() => setUnfolded(!isOpen)}
          >
            {isOpen ? <ChevronDown size={15} /> : <ChevronRight size={15} />}
          </ActionIcon>
        )}
        <GroupLink filter={{ folder: path }} name={name} count={tests} />
        {onRename && (
          <IconButton
            label="Rename or move"
            icon={<Pencil size={13} />}
            size={24}
            className={classes.rename}
            aria-label={`Rename or move ${name}`}
            onClick={() => onRename(path)}
          />
        )}
      </div>
      {isOpen && <Branches inside={inside} depth={depth + 1} onRename={onRename} />}
    </li>
  );
}

function Branches({
  inside,
  ...rest
}: Pick<Folder, 'inside'> & Pick<BranchProps, 'depth' | 'onRename'>): ReactElement | undefined {
  if (inside.size === 0) return undefined;
  return (
    <ul>
      {[...inside].map(([name, folder]) => (
        <Branch key={name} name={name} folder={folder} {...rest} />
      ))}
    </ul>
  );
}

export function FoldersAndTags(): ReactElement {
  const { folders = [], tags = [] } = useQuery(groupsQuery).data ?? {};
  const can = useCan();
  const [renamed, setRenamed] = useState<string>();
  const top = treeOf(folders);
  return (
    <nav className={classes.groups} aria-label="Folders and tags">
      <div className={classes.group}>
        <GroupLink filter={{}} icon={<Layers size={15} />} name="All tests" count={top.tests} />
      </div>
      <div className={classes.group}>
        <GroupLink filter={{ deleted: 'true' }} icon={<Trash2 size={15} />} name="Deleted" />
      </div>
      {top.inside.size > 0 && <h2>Folders</h2>}
      <Branches inside={top.inside} depth={0} onRename={can.write ? setRenamed : undefined} />
      {tags.length > 0 && <h2>Tags</h2>}
      <ul>
        {tags.map(({ name, tests }) => (
          <li key={name} className={classes.group}>
            <GroupLink filter={{ tag: name }} icon={<Tag size={15} />} name={name} count={tests} />
          </li>
        ))}
      </ul>
      {renamed !== undefined && (
        <RenameFolderDialog from={renamed} onClose={() => setRenamed(undefined)} />
      )}
    </nav>
  );
}

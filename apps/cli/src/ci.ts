import envCi from 'env-ci';

interface Revision {
  branch?: string;
  commit?: string;
}

/** In a pull request, the branch is the one that is to be merged. */
export function revisionOf({ branch, commit }: Revision): Revision {
  const ci: Revision & { isCi: boolean; prBranch?: string } = envCi();
  if (!ci.isCi) return { branch, commit };
  return {
    branch: branch ?? (process.env.GITHUB_HEAD_REF || ci.prBranch || ci.branch || undefined),
    commit: commit ?? (ci.commit || undefined),
  };
}

/** What the shards of one CI job have in common. */
export function sharedJob(): string | undefined {
  if (process.env.MATINEE_JOB) return process.env.MATINEE_JOB;
  const ci: { isCi: boolean; service?: string; build?: string } = envCi();
  return ci.build ? [ci.service, ci.build, process.env.GITHUB_JOB].join(' ') : undefined;
}

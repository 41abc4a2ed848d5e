import { type LagView, toLagView } from '../../widgets/target/target.facade';
import type { ProjectsQuery } from './projects.generated';

export interface ProjectView {
  id: string;
  name: string;
  path: string;
  targetBranch: string;
  version: string;
  lag: LagView | undefined;
  rulesOrigin: string;
  /** Setup first, then the checks. */
  commands: { name: string; command: string }[];
  error: string | null;
  notice: string | null;
  lacksChecks: boolean;
}

export function toProjectView({
  rules,
  lag,
  problem,
  ...project
}: ProjectsQuery['projects'][number]): ProjectView {
  return {
    ...project,
    lag: toLagView(project.id, lag),
    rulesOrigin:
      rules.source === 'FILE'
        ? `Rules from countersign.yml on ${project.targetBranch}`
        : `Rules detected from the files on ${project.targetBranch}`,
    commands: [...(rules.setup ? [{ name: 'setup', command: rules.setup }] : []), ...rules.checks],
    error: problem ?? rules.error,
    notice: rules.notice,
    lacksChecks: rules.checks.length === 0 && !rules.error,
  };
}

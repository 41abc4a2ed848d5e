import { posix } from 'node:path';
import {
  convertedEdits,
  copiesDigest,
  findHooks,
  hooksLocation,
  heldOutDigest,
  type HookSet,
} from '@countersign/workspace';
import {
  declaredInputs,
  nearestFolder,
  Redactor,
  requiredChecks,
  RULES_FILES,
  withSessionTrailer,
  type ChangedPath,
  type CheckDefinition,
  type SecretFinding,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { ProjectEntity } from '../../base/projects/project.entity';
import { ProjectsService } from '../../base/projects/projects.service';
import { preparationFor, RulesService, type Rules } from '../../base/projects/rules.service';
import { StoresService } from '../../base/projects/stores.service';
import { heldOutFolders } from '../../base/sandbox/rules-wishes';
import { ProjectSecrets } from '../../base/sessions/project-secrets';
import type { SessionChange } from '../../base/sessions/session.entity';
import { readOnce } from '../../platform/database/batched-reads';
import { digest } from '../../platform/digest';
import { Memo } from '../../platform/memo';
import { Redaction } from '../../platform/redaction';
import { runAside } from '../../platform/threads';
import { weightOf } from '../diffs/diff-weight';
import { DiffsService, type Diff } from '../diffs/diffs.service';
import { scanConverted, scanSecrets } from './scan-secrets';

const HOOKS_CHECK = 'commit hooks';
const HOOKS_TIMEOUT_MS = 30 * 60_000;

export interface RequiredCheck extends CheckDefinition {
  kind: 'CHECK' | 'HOOKS';
  /** Those that name it, and prepare its checkout. */
  rules: Rules;
  /** Names all that decides the result apart from the tree. A validation counts only with the same one. */
  fingerprint: string;
}

/** The part of a change that one set of rules judges. */
export interface Part {
  rules: Rules;
  /** How messages name its folder. The project's own rules need no name, and have ''. */
  label: string;
  paths: ChangedPath[];
  checks: RequiredCheck[];
}

/** What the rules in force ask of a session's present changes. */
export interface Assessment {
  project: ProjectEntity;
  /** The project's own. They prepare the workspace and the hooks' checkout. */
  rules: Rules;
  /** Of these or of any part's. */
  fault: Rules['fault'];
  diff: Diff;
  parts: Part[];
  checks: RequiredCheck[];
}

/** The check of another folder carries that in its name, as `pay/test` does. */
export function asRequired(
  check: CheckDefinition,
  rules: Rules,
  copies: string | null,
  label = '',
): RequiredCheck {
  const { setup, copy } = rules.config;
  const inputs = declaredInputs(rules.config, check, copies);
  const fingerprint = digest(check.command, check.report ?? null, setup, ...copy, ...inputs);
  return { ...check, name: label ? `${label}/${check.name}` : check.name, kind: 'CHECK', rules, fingerprint };
}

/** A digest of what `copy` and `heldOut` bring in. What cannot be read is for the check to report. */
export function copiesOf(project: ProjectEntity, rules: Rules): Promise<string | null> {
  const folders = [...heldOutFolders(project, rules)];
  if (rules.config.copy.length + folders.length === 0) return Promise.resolve(null);
  const unreadable = (): string => 'unreadable';
  return readOnce(`copies ${project.id} ${rules.commit} ${rules.folder}`, async () => {
    const copies = await copiesDigest(preparationFor(project, rules)).catch(unreadable);
    const heldOut = folders.map(
      async ([check, folder]) => `${check} ${await heldOutDigest(folder).catch(unreadable)}`,
    );
    return folders.length === 0 ? copies : digest(copies, ...(await Promise.all(heldOut)));
  });
}

export function hooksFingerprint(
  hooks: HookSet,
  session: SessionChange,
  rules: Rules,
  copies: string | null,
): string {
  const message = withSessionTrailer(session.commitMessage, session.id);
  return digest(hooks.digest, session.baseCommit, message, ...declaredInputs(rules.config, null, copies));
}

/** Nothing here is stored: it follows from the diff and the target branch, and so cannot go stale. */
@Injectable()
export class AssessmentsService {
  private readonly findings = new WeakMap<Redactor, Memo<SecretFinding[]>>();

  constructor(
    private readonly projects: ProjectsService,
    private readonly rules: RulesService,
    private readonly projectSecrets: ProjectSecrets,
    private readonly diffs: DiffsService,
    private readonly stores: StoresService,
    private readonly redaction: Redaction,
  ) {}

  async assess(session: SessionChange): Promise<Assessment> {
    const project = await this.projects.get(session.projectId);
    // What has landed was judged by the rules from before it, whatever they have become.
    const hasLanded =
      (session.status === 'LANDED' || session.status === 'REVERTED') && session.rulesBranch === null;
    const rules = await (hasLanded
      ? this.rules.at(project, session.baseCommit)
      : this.rules.inForce(project, session));
    const diff = await this.diffs.of(session);
    const parts: Part[] = [];
    for (const [folder, paths] of await this.pathsByFolder(project, rules, diff)) {
      const isOwn = folder === rules.folder;
      const judging = isOwn ? rules : await this.rules.inFolder(project, rules.commit, folder);
      const part = partOf(
        session,
        judging,
        await copiesOf(project, judging),
        isOwn ? '' : folder || '.',
        paths,
      );
      parts.push(!isOwn && (await removesFolder(diff, folder)) ? { ...part, checks: [] } : part);
    }
    const fault = rules.fault ?? parts.find((part) => part.rules.fault)?.rules.fault ?? null;
    const assessment = { project, rules, fault, diff, parts };
    if (fault) return { ...assessment, checks: [] };

    const copies = await copiesOf(project, rules);
    const required = parts.flatMap((part) => part.checks);
    const extra = rules.config.checks
      .filter(({ name }) => session.extraChecks?.includes(name) && !required.some((one) => one.name === name))
      .map((check) => asRequired(check, rules, copies));
    const checks = [...required, ...extra];
    const hooks = diff.files.length > 0 && (await this.hooksOf(project, diff, session.baseCommit));
    return { ...assessment, checks: hooks ? [hooksCheck(hooks, session, rules, copies), ...checks] : checks };
  }

  async secrets({ project, rules, parts, diff }: Assessment): Promise<SecretFinding[]> {
    const { store, fromTree, toTree } = diff;
    const inUse = [rules, ...parts.map((part) => part.rules)];
    const { redactor } = await this.projectSecrets.learn(project, inUse, {
      baseCommit: diff.baseCommit,
      tree: toTree,
    });
    const byDiff = this.findings.get(redactor) ?? new Memo(2000);
    this.findings.set(redactor, byDiff);
    return byDiff.get(`${fromTree} ${toTree}`, async () => {
      const found = await runAside(await weightOf(diff), scanSecrets, store, fromTree, toTree, redactor);
      for await (const edit of convertedEdits(diff)) {
        if (found.some(({ path }) => path === edit.path)) continue;
        // Under any other filter, the project's redactor takes every line for a secret.
        const known = edit.filter === 'lfs' ? redactor : this.redaction.ofServer;
        const bytes = edit.after.length + (edit.before?.length ?? 0);
        for (const finding of await runAside(bytes, scanConverted, edit, known)) found.push(finding);
      }
      return found;
    });
  }

  /**
   * A file belongs to the nearest rules file above it. With none there, it belongs to the nearest project, whose
   * rules are detected, and failing that to the session's own. A rename changes both of its paths.
   */
  private async pathsByFolder(
    project: ProjectEntity,
    own: Rules,
    { files }: Diff,
  ): Promise<Map<string, string[]>> {
    const paths = files.flatMap(({ path, oldPath }) => (oldPath === null ? [path] : [oldPath, path]));
    if (own.fault || paths.length === 0) return new Map([[own.folder, paths]]);
    const withRules = await this.rules.foldersAt(project, own.commit);
    const ofProjects = await this.projects.foldersOf(project.repositoryId);
    return Map.groupBy(
      paths,
      (path) => nearestFolder(withRules, path) ?? nearestFolder(ofProjects, path) ?? own.folder,
    );
  }

  private hooksOf(project: ProjectEntity, { store }: Diff, baseCommit: string): Promise<HookSet | null> {
    return readOnce(`hooks ${project.id} ${baseCommit}`, async () => {
      const repository = await this.stores.repository(project);
      const location = await readOnce(`hooks ${project.id}`, () => hooksLocation(repository, store));
      return findHooks({ repository, store, baseCommit, location });
    });
  }
}

/** Its checks then have nowhere to run. The loss of its rules file is flagged, so a person decides. */
async function removesFolder({ store, files, toTree }: Diff, folder: string): Promise<boolean> {
  const rulesFiles = RULES_FILES.map((name) => posix.join(folder, name));
  const touchesRules = files.some(({ path, oldPath }) => rulesFiles.includes(oldPath ?? path));
  return touchesRules && (await store.listDirectory(toTree, folder)).length === 0;
}

function partOf(
  { changeType }: SessionChange,
  rules: Rules,
  copies: string | null,
  label: string,
  changed: string[],
): Part {
  const paths = changed.map((path) => ({
    path,
    projectPath: rules.folder === '' ? path : posix.relative(`/${rules.folder}`, `/${path}`),
  }));
  const changedPaths = paths.map(({ projectPath }) => projectPath);
  const checks = requiredChecks(rules.config, { changedPaths, changeType }).map((check) =>
    asRequired(check, rules, copies, label),
  );
  return { rules, label, paths, checks };
}

function hooksCheck(
  hooks: HookSet,
  session: SessionChange,
  rules: Rules,
  copies: string | null,
): RequiredCheck {
  return {
    kind: 'HOOKS',
    name: HOOKS_CHECK,
    command: hooks.names.join(', ') || hooks.directory,
    timeoutMs: HOOKS_TIMEOUT_MS,
    rules,
    fingerprint: hooksFingerprint(hooks, session, rules, copies),
  };
}

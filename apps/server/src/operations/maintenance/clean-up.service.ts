import { describeLeftOut, hasEnded, messageOf, type Settings } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { ProjectsService } from '../../base/projects/projects.service';
import { HomesService } from '../../base/sandbox/homes.service';
import { SessionsService } from '../../base/sessions/sessions.service';
import { CheckpointsService, snapshotOf } from '../../change/checkpoints/checkpoints.service';
import { SideCheckpointsService } from '../../change/checkpoints/side-checkpoints.service';
import { type HeldWorkspace, WorkspacesService } from '../../change/checkpoints/workspaces.service';
import { ValidationExecutor } from '../../change/validations/validation-executor';
import { CommandActions } from '../../outside/actions/command-actions';
import { ServicesService } from '../../outside/services/services.service';
import { Database } from '../../platform/database/database';
import { digest } from '../../platform/digest';
import { requireBetween } from '../../platform/input';
import { INSTALLATION, Journal } from '../../platform/journal/journal';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';
import { DiskService } from './disk.service';
import type { CleanUp, CleanUpInput, WorkspaceCleanUp } from './maintenance.model';

const MOST_DAYS = 36_500;

type Mode = 'preview' | 'remove';
type Days = Pick<Settings['retention'], 'endedDays' | 'idleDays'>;
type Finding = Pick<WorkspaceCleanUp, 'hasNewEdits' | 'ignored' | 'keptBecause'> & { key?: string };

interface Order extends Days {
  mode: Mode;
  /** What a preview showed as going. Null when there was none, as for the daily clean-up. */
  shown: readonly string[] | null;
}

/** Of the sessions in `$1`, those in which nothing is at work and nothing has happened for long enough. */
const EXPIRED = `
  SELECT id FROM sessions s
  WHERE id::text = ANY($1) AND (ended_at IS NOT NULL OR (status = 'OPEN' AND driver IS NULL))
    AND NOT EXISTS (SELECT FROM validations WHERE session_id = s.id AND status IN ('QUEUED', 'RUNNING'))
    AND NOT EXISTS (
      SELECT FROM conversations c JOIN turns t ON t.conversation_id = c.id
      WHERE c.session_id = s.id AND t.ended_at IS NULL)
    AND (SELECT max(created_at) FROM journal_entries WHERE aggregate_kind = 'session' AND aggregate_id = s.id)
      <= now() - make_interval(days => CASE WHEN ended_at IS NULL THEN $3::int ELSE $2::int END)`;

/** Removes caches whose retention has passed. A workspace goes only once a checkpoint holds its files. */
@Injectable()
export class CleanUpService {
  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly homes: HomesService,
    private readonly journal: Journal,
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
    private readonly sessions: SessionsService,
    private readonly workspaces: WorkspacesService,
    private readonly checkpoints: CheckpointsService,
    private readonly executor: ValidationExecutor,
    private readonly commandActions: CommandActions,
    private readonly services: ServicesService,
    private readonly disk: DiskService,
    private readonly side: SideCheckpointsService,
  ) {}

  async cleanUp(input: CleanUpInput, mode: Mode): Promise<CleanUp> {
    const { retention } = this.config.settings;
    const order = {
      mode,
      shown: input.keys ?? null,
      endedDays: requireBetween(input.endedDays ?? retention.endedDays, 'endedDays', 0, MOST_DAYS),
      idleDays: requireBetween(input.idleDays ?? retention.idleDays, 'idleDays', 0, MOST_DAYS),
    };
    const onDisk = (await this.disk.sessionIdsOnDisk()).filter(
      (id) =>
        (input.sessionIds?.includes(id) ?? true) && (order.shown?.some((key) => key.startsWith(id)) ?? true),
    );
    const workspaces = [];
    for (const use of await this.disk.measure(await this.expired(onDisk, order))) {
      const finding = await this.workspaces
        .hold(use.sessionId, (held) => this.cleanWorkspace(held, order))
        .catch((error: unknown) => kept(this.redaction.text(messageOf(error))));
      workspaces.push(Object.assign(use, finding));
    }
    const checkouts = await this.cleanCheckouts(order);
    if (mode === 'remove') await this.homes.removeUnusedFor(order.idleDays);
    const checkoutBytes = checkouts.reduce((total, { bytes }) => total + bytes, 0);
    const removed = workspaces.filter(({ keptBecause }) => keptBecause === null);
    const freedBytes = removed.reduce((total, { bytes }) => total + bytes, checkoutBytes);
    if (mode === 'remove' && freedBytes > 0) {
      const data = { freedBytes, sessionIds: removed.map(({ sessionId }) => sessionId) };
      await this.journal.record(INSTALLATION, { type: 'disk.cleaned', summary: 'Cleaned up.', data });
    }
    const keys = [...removed, ...checkouts].flatMap(({ key }) => key ?? []);
    return { workspaces, checkoutBytes, freedBytes, keys };
  }

  private async expired(sessionIds: string[], { endedDays, idleDays }: Days): Promise<string[]> {
    const rows = await this.database.query<{ id: string }>(EXPIRED, [sessionIds, endedDays, idleDays]);
    return rows.map(({ id }) => id);
  }

  private async cleanWorkspace(held: HeldWorkspace, order: Order): Promise<Finding> {
    const { id, status } = held.session;
    if ((await this.expired([id], order)).length === 0) return kept('Work has begun in it again.');
    const service = this.services.runningIn(id);
    if (service !== undefined) return kept(`The service ${service} runs in it. Stop that first.`);
    const parent = snapshotOf(held.session);
    const description = 'Edits found at clean-up';
    const { oversized, ...snapshot } = await held.workspace.snapshot({ parent, message: description });
    const [unstored] = describeLeftOut(snapshot.leftOut, 'BLOCKS');
    const loss = (await whatWouldBeLost(held, oversized[0]?.path)) ?? unstored?.message ?? null;
    if (loss !== null) return kept(loss);
    const hasNewEdits = snapshot.tree !== parent.tree;
    const ignored = await held.workspace.unrecordedPaths();
    const finding = {
      hasNewEdits,
      ignored,
      keptBecause: null,
      key: `${id} ${digest(snapshot.tree, ignored.join('\0'))}`,
    };
    if (order.shown?.includes(finding.key) === false) return kept('It has changed since the preview.');
    if (order.mode === 'preview') return finding;

    if (hasNewEdits && hasEnded(status))
      await this.side.keep(held.project, id, {
        parent,
        snapshot,
        description,
        why: 'were made after the session ended',
      });
    else if (hasNewEdits) await this.checkpoints.record(held, snapshot, { kind: 'WORKSPACE', description });
    // An editor takes no lock, so look once more just before the files go.
    if ((await held.workspace.snapshot({ parent: snapshot, message: description })).tree !== snapshot.tree) {
      return kept('Its files are being edited.');
    }
    await held.workspace.remove();
    await this.homes.removeOf(id);
    await this.sessions.record(id, {
      type: 'workspace.removed',
      summary: 'Clean-up removed the workspace. Its checkpoints stay.',
      data: { ignored: finding.ignored },
    });
    return finding;
  }

  private async cleanCheckouts({ endedDays, mode, shown }: Order): Promise<{ key: string; bytes: number }[]> {
    const recent = await this.database.query<{ id: string }>(
      'SELECT DISTINCT project_id AS id FROM validations WHERE created_at > now() - make_interval(days => $1)',
      [endedDays],
    );
    const cleaned = [];
    for (const project of await this.projects.list()) {
      const key = `checkouts ${project.id}`;
      if (recent.some(({ id }) => id === project.id) || shown?.includes(key) === false) continue;
      let bytes = 0;
      for (const owner of [this.executor, this.commandActions]) {
        const checkouts = await owner.checkoutsOf(project);
        bytes += await checkouts.idleBytes();
        if (mode === 'remove') await checkouts.discardIdle();
      }
      if (bytes > 0) cleaned.push({ key, bytes });
    }
    return cleaned;
  }
}

/** Call it after a whole snapshot. */
async function whatWouldBeLost(
  { workspace }: HeldWorkspace,
  oversized: string | undefined,
): Promise<string | null> {
  if (oversized !== undefined)
    return `${oversized} is too large for a checkpoint. Move or delete it, or raise limits.newFileBytes.`;
  const [submodule] = await workspace.filledSubmodules();
  if (submodule !== undefined)
    return `No checkpoint holds the files of the submodule ${submodule}. Take what you need, then empty that folder.`;
  const [nested] = await workspace.nestedRepositoriesWithWork();
  if (nested !== undefined)
    return `The repository in ${nested} has commits that nothing else holds. Push or move them, or delete it.`;
  const [place] = await workspace.gitOnlyWork();
  if (place !== undefined)
    return `Its .git has work in ${place} that no checkpoint holds. Take what you need, then delete .git.`;
  return null;
}

function kept(keptBecause: string): Finding {
  return { hasNewEdits: false, ignored: [], keptBecause };
}

import {
  handoffOf,
  hasRunEnded,
  packageSummary,
  plural,
  renderSummary,
  RUN_TRANSITIONS,
  runSummary,
  statusInWords,
  titleOf,
  type RunStatus,
  type WorkSummary,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { MemoriesService } from '../../agents/memory/memories.service';
import { QuestionsService } from '../../base/questions/questions.service';
import { requireText } from '../../platform/input';
import { Pause } from '../../platform/jobs/pause';
import { ServerConfig } from '../../platform/server-config';
import { PackageControlsService } from '../../work/packages/controls.service';
import { ProjectionsService } from '../../work/packages/projections.service';
import { WorkPackagesService } from '../../work/packages/work-packages.service';
import { RunControlsService } from '../../work/runs/controls.service';
import type { RunEntity } from '../../work/runs/run.entity';
import { RunsService } from '../../work/runs/runs.service';

export interface ChatReply {
  heading: string;
  body: string;
}

const UNDER_WAY = (Object.keys(RUN_TRANSITIONS) as RunStatus[]).filter((status) => !hasRunEnded(status));

const PAUSED = 'Everything is paused';

/** What the bot's commands answer. */
@Injectable()
export class ChatCommands {
  constructor(
    private readonly config: ServerConfig,
    private readonly everything: Pause,
    private readonly questions: QuestionsService,
    private readonly runs: RunsService,
    private readonly runControls: RunControlsService,
    private readonly packages: WorkPackagesService,
    private readonly packageControls: PackageControlsService,
    private readonly projections: ProjectionsService,
    private readonly memories: MemoriesService,
  ) {}

  async status(): Promise<ChatReply> {
    const { totalCount } = await this.questions.list({ filter: { status: ['OPEN'] }, first: 0 });
    const lines = (await this.runsUnderWay()).map(
      ({ goal, status }) => `${titleOf(goal)}: ${statusInWords(status)}`,
    );
    for (const workPackage of await this.packages.live())
      lines.push(handoffOf(await this.projections.of(workPackage)).state);
    if (await this.everything.isOn()) lines.unshift(`${PAUSED}. Go on with /resume.`);
    return {
      heading: `${plural(totalCount, 'question')} waiting`,
      body: lines.join('\n') || 'Nothing is running.',
    };
  }

  async next(): Promise<ChatReply> {
    const [question] = (await this.questions.list({ filter: { status: ['OPEN'] }, first: 1 })).nodes;
    if (question) return { heading: 'Answer this question', body: question.text };
    if (await this.everything.isOn()) return { heading: PAUSED, body: 'Go on with /resume.' };
    const [workPackage] = await this.packages.live();
    if (!workPackage) return { heading: 'Nothing needs you', body: '' };
    const { state, blockers, recommendedAction, command } = handoffOf(await this.projections.of(workPackage));
    return { heading: recommendedAction, body: [state, ...blockers, command ?? ''].join('\n').trim() };
  }

  /** Of the work package or run with that id; by default, of the newest. */
  async details(id: string): Promise<ChatReply> {
    const workPackage = id ? await this.packages.find(id) : (await this.packages.list({ first: 1 })).nodes[0];
    const run = id ? await this.runs.find(id) : (await this.runs.list({ first: 1 })).nodes[0];
    if (workPackage && !(run && run.createdAt > workPackage.createdAt)) {
      return summaryReply(workPackage.settings.title, packageSummary(await this.projections.of(workPackage)));
    }
    return run
      ? summaryReply(run.goal, runSummary(run, await this.runs.report(run)))
      : { heading: 'There is no such run or work package', body: '' };
  }

  async pause(): Promise<ChatReply> {
    const runs = (await this.runsUnderWay()).filter((run) => !run.paused);
    const packages = (await this.packages.live()).filter(
      ({ paused, status }) => !paused && status !== 'IN_REVIEW',
    );
    for (const { id } of runs) await this.runControls.pause(id);
    for (const { id } of packages) await this.packageControls.pause({ workPackageId: id });
    return { heading: `Paused ${counted(runs, packages)}`, body: 'Go on with /resume.' };
  }

  async resume(): Promise<ChatReply> {
    const runs = (await this.runsUnderWay()).filter((run) => run.paused);
    const packages = (await this.packages.live()).filter(({ paused }) => paused);
    const wasPaused = await this.everything.isOn();
    await this.everything.end();
    for (const { id } of runs) await this.runControls.resume(id);
    for (const { id } of packages) await this.packageControls.resume({ workPackageId: id });
    return {
      heading: `Resumed ${wasPaused ? 'everything' : counted(runs, packages)}`,
      body: 'Resuming answers no question.',
    };
  }

  async remember(fact: string): Promise<ChatReply> {
    const text = requireText(fact, 'fact', 'Write it after the command: /remember I prefer small commits');
    await this.memories.remember({ text, scope: 'USER', source: 'EXPLICIT' });
    return { heading: 'Remembered, for all your projects', body: 'Change or forget it on the Memory page.' };
  }

  private async runsUnderWay(): Promise<RunEntity[]> {
    return (await this.runs.list({ filter: { status: UNDER_WAY }, first: this.config.limits.pageSize }))
      .nodes;
  }
}

function counted(runs: readonly unknown[], packages: readonly unknown[]): string {
  return `${plural(runs.length, 'run')} and ${plural(packages.length, 'work package')}`;
}

function summaryReply(title: string, summary: WorkSummary): ChatReply {
  return { heading: titleOf(title), body: renderSummary(summary).replace(/^## (.+)\n/gm, '$1') };
}

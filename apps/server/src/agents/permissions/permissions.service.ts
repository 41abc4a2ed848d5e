import { posix } from 'node:path';
import { boundedOutput, type PermissionRequest } from '@countersign/agents';
import {
  applyPolicy,
  isReadingTool,
  permissionRules,
  type Circumstances,
  type PermissionEffect,
  type PermissionSubject,
  type PolicyDecision,
} from '@countersign/core';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { ProjectsService } from '../../base/projects/projects.service';
import { RulesService, type Rules } from '../../base/projects/rules.service';
import { AnswersService } from '../../base/questions/answers.service';
import type { QuestionEntity } from '../../base/questions/question.entity';
import { QuestionsService } from '../../base/questions/questions.service';
import { EncryptedFiles } from '../../base/sessions/encrypted-files';
import { SessionsService } from '../../base/sessions/sessions.service';
import type { WorkScope } from '../../base/sessions/work-scope';
import { Database } from '../../platform/database/database';
import { insertRecord, updateRecord } from '../../platform/database/record.entity';
import { digest } from '../../platform/digest';
import { Journal } from '../../platform/journal/journal';
import { Lock } from '../../platform/journal/lock';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';
import { GrantsService } from './grants.service';
import { PermissionRequestEntity } from './permission.entity';

const TOPIC = 'permission';
const LONGEST_DETAILS = 1_000_000;
const PATHS_ON_RECORD = 100;
const WOULD_QUOTE =
  'It needs a question, which would quote text for an encrypted file. Use an edit, or a command without that text.';

export interface PermissionQuery extends Omit<Circumstances, 'granted'> {
  scope: WorkScope;
  /** The first call under a key asks, and later ones read the answer. */
  key: string;
  turnId?: string | null;
  request: PermissionRequest;
  /** When false, what would need a question is denied. */
  mayAsk?: boolean;
}

export interface Ruling {
  decision: 'allow' | 'deny' | 'waiting';
  reason: string;
}

/** In a session, the rules are those of its own target. */
export type Place = { projectId: string; sessionId?: string | null };
type Judge = (subject: PermissionSubject, context?: Parameters<typeof applyPolicy>[2]) => PolicyDecision;

/** Applies the policy to what an agent or a plan wants to do, and asks a person where it says so. */
@Injectable()
export class PermissionsService implements OnModuleInit {
  constructor(
    private readonly config: ServerConfig,
    private readonly database: Database,
    private readonly journal: Journal,
    private readonly redaction: Redaction,
    private readonly projects: ProjectsService,
    private readonly rules: RulesService,
    private readonly sessions: SessionsService,
    private readonly encrypted: EncryptedFiles,
    private readonly questions: QuestionsService,
    private readonly answers: AnswersService,
    private readonly grants: GrantsService,
  ) {}

  onModuleInit(): void {
    this.answers.handle(TOPIC, {
      synonyms: new Map(Object.entries({ approve: 'allow', reject: 'deny' })),
      apply: (question) => this.applyAnswer(question),
    });
  }

  async decide(query: PermissionQuery): Promise<Ruling['decision']> {
    return (await this.rule(query)).decision;
  }

  /** `decide`, with the reason. */
  async rule(query: PermissionQuery): Promise<Ruling> {
    const { scope, key, request } = query;
    const { judge, fault } = await this.inForce(scope);
    // An unreadable file may hold deny rules.
    if (fault)
      return this.record(
        query,
        'deny',
        `The project's rules cannot be read. ${fault.message} ${fault.nextAction}`,
      );
    const granted = !query.preApproved && (await this.grants.has(scope.projectId, grantDigest(request)));
    const { effect, reason } = judge(request, { ...query, granted });
    if (effect === 'deny') return this.record(query, effect, reason);

    return this.journal.withLock(scope.owner, async (lock) => {
      const earlier = await this.database
        .repository(PermissionRequestEntity)
        .findBy({ ownerId: scope.owner.id, exactDigest: exactDigest(request) });
      const own = earlier.find((one) => one.key === digest(key));
      if (own) return rulingOf(await this.questions.get(own.questionId));
      if (earlier.some((one) => one.denied)) {
        return this.record(query, 'deny', 'A person has denied just this before, and that is final.');
      }
      if (effect === 'allow') return this.record(query, effect, reason);
      if (query.mayAsk === false) return this.record(query, 'deny', `${reason} No one can be asked here.`);
      if (await this.encrypted.mayBeQuotedIn(scope.sessionId, request.command))
        return this.record(query, 'deny', WOULD_QUOTE);
      return this.ask(lock, query, reason);
    });
  }

  /** Why a rule forbids a tool whatever its arguments, or null. */
  async denialOf(place: Place, tool: string): Promise<string | null> {
    const { judge } = await this.inForce(place);
    const { effect, reason } = judge({ tool, paths: [], command: null });
    return effect === 'deny' ? reason : null;
  }

  /** What the deny and ask rules say, for a caller that has a default of its own. */
  async restrictionOn(place: Place, subject: PermissionSubject): Promise<PolicyDecision> {
    const { judge } = await this.inForce(place);
    return judge(subject, { harmless: true, sandboxed: true });
  }

  /** What the rules say about reading each file, for tools that show many at once. */
  async readingPolicy(place: Place): Promise<(path: string) => PermissionEffect> {
    const { judge } = await this.inForce(place);
    return (path) => judge({ tool: 'read_file', paths: [path], command: null }).effect;
  }

  private async inForce({ projectId, sessionId }: Place): Promise<{ judge: Judge; fault: Rules['fault'] }> {
    const project = await this.projects.get(projectId);
    const { config, folder, fault } = await this.rules.inForce(
      project,
      sessionId ? await this.sessions.get(sessionId) : project,
    );
    const rules = [
      ...permissionRules('config.yml', this.config.settings.permissions),
      ...permissionRules('countersign.yml', config.permissions),
    ];
    // Rules that stand above the project name a file from there, and config.yml from the project.
    const below = posix.relative(`/${folder}`, `/${project.subdirectory}`);
    const namesOf = (path: string): string[] => (below ? [path, posix.join(below, path)] : [path]);
    return {
      fault,
      judge: (subject, context) =>
        applyPolicy(rules, { ...subject, paths: subject.paths.flatMap(namesOf) }, context),
    };
  }

  private async ask(
    lock: Lock,
    { scope, key, request, turnId = null }: PermissionQuery,
    reason: string,
  ): Promise<Ruling> {
    const { projectId, sessionId, runId, workPackageId } = scope;
    const { details: given, outsideSandbox, ...shown } = this.redaction.json(request);
    const isEdit = given !== null && ['apply_changes', 'edit'].includes(request.tool);
    const isWithheld = isEdit && sessionId && (await this.encrypted.areAmong(sessionId, request.paths));
    const details = isWithheld ? 'The edit is not shown, since git may encrypt a file in it.' : given;
    const question = await this.questions.ask(lock, {
      sessionId,
      runId,
      workPackageId,
      turnId,
      topic: TOPIC,
      subject: exactDigest(request),
      text: `Allow this? ${shown.title}`,
      details: boundedOutput(
        [...new Set([shown.command, details, reason])].filter(Boolean).join('\n\n'),
        LONGEST_DETAILS,
      ),
      options: outsideSandbox ? ['allow', 'deny'] : ['allow', 'always', 'deny'],
    });
    await insertRecord(this.database.repository(PermissionRequestEntity), {
      ...shown,
      projectId,
      ownerId: lock.id,
      key: digest(key),
      exactDigest: question.subject,
      grantDigest: grantDigest(request),
      questionId: question.id,
      denied: false,
    });
    return rulingOf(question);
  }

  private async applyAnswer({ id: questionId, answer }: QuestionEntity): Promise<void> {
    const requests = this.database.repository(PermissionRequestEntity);
    const request = await requests.findOneByOrFail({ questionId });
    if (answer === 'deny') await updateRecord(requests, request, { denied: true });
    if (answer === 'always') await this.grants.add(request);
  }

  private async record(query: PermissionQuery, decision: 'allow' | 'deny', reason: string): Promise<Ruling> {
    const { tool, paths } = query.request;
    const { owner, sessionId, runId, workPackageId } = query.scope;
    if (decision === 'deny' || !isReadingTool(tool)) {
      const { title, command } = (await this.encrypted.mayBeQuotedIn(sessionId, query.request.command))
        ? { title: 'A command about an encrypted file', command: null }
        : query.request;
      await this.journal.record(owner, {
        type: decision === 'allow' ? 'permission.allowed' : 'permission.denied',
        summary: `${decision === 'allow' ? 'Allowed' : 'Denied'} “${title}”. ${reason}`,
        data: { tool, command, paths: paths.slice(0, PATHS_ON_RECORD), runId, workPackageId },
      });
    }
    return { decision, reason };
  }
}

function rulingOf({ status, answer, comment }: QuestionEntity): Ruling {
  if (status === 'OPEN') return { decision: 'waiting', reason: 'A person has been asked.' };
  if (status !== 'ANSWERED')
    return { decision: 'deny', reason: 'The question was closed without an answer.' };
  if (answer !== 'deny') return { decision: 'allow', reason: 'A person allowed it.' };
  return { decision: 'deny', reason: `A person denied it, and that is final. ${comment ?? ''}`.trim() };
}

function exactDigest({ tool, title, command, paths, details, outsideSandbox }: PermissionRequest): string {
  // Refusing a command its way out does not forbid it inside.
  if (outsideSandbox) return digest(tool, 'outside the sandbox', command?.trim() ?? title);
  return command === null ? digest(tool, title, details, ...paths) : digest(tool, command.trim());
}

/** "Always" covers this command, or these paths, or else this tool with any arguments. */
function grantDigest({ tool, title, command, paths }: PermissionRequest): string {
  return digest(
    tool,
    command?.trim() ?? null,
    command === null && paths.length === 0 ? title : null,
    ...paths.toSorted(),
  );
}

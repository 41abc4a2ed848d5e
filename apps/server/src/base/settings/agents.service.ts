import {
  AcpAgent,
  type Agent,
  CommandAgent,
  type ConnectionResult,
  expandValues,
  Model,
  runLoop,
  tryModel,
  tryProgram,
} from '@countersign/agents';
import {
  commandOf,
  CountersignError,
  presetOf,
  requireAgentName,
  requireCandidates,
  requireRole,
  type Role,
  type Settings,
} from '@countersign/core';
import { findPresets, type PresetStatus } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { Log } from '../../platform/log';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';
import { ParkedAgents } from './parked-agents';
import { SettingsService } from './settings.service';

type AgentKind = 'MODEL' | 'ACP' | 'COMMAND';

export interface Candidate {
  /** Its name in config.yml. */
  name: string;
  kind: AgentKind;
  model: string | null;
}

function describeAgent(settings: Settings, name: string): Candidate {
  const model = modelNamed(settings, name);
  if (model) return { name, kind: 'MODEL', model: model.settings.model };
  return { name, kind: settings.agents[name]?.command ? 'COMMAND' : 'ACP', model: null };
}

/** Knows what fills each role, as config.yml stands now. */
@Injectable()
export class AgentsService {
  constructor(
    private readonly config: ServerConfig,
    private readonly redaction: Redaction,
    private readonly log: Log,
    private readonly settings: SettingsService,
    private readonly parked: ParkedAgents,
  ) {}

  /** What would take a turn. BAD_INPUT says how to add a model or an agent. */
  async require(role: string, agent?: string | null): Promise<Candidate> {
    return (await this.candidates(requireRole(role), agent ?? null))[0];
  }

  /** In the order to try. The one that has the conversation keeps it, while it may fill the role. */
  async candidates(role: Role, agent: string | null, present?: string): Promise<[Candidate, ...Candidate[]]> {
    const { settings, problem } = await this.settings.read();
    try {
      const names = requireCandidates(settings, role, agent);
      const first = names.find((name) => name === present) ?? names[0];
      const others = names.filter((name) => name !== first).map((name) => describeAgent(settings, name));
      return [describeAgent(settings, first), ...others];
    } catch (cause) {
      // The edit that is not valid was probably meant to add it.
      throw problem === null ? cause : new CountersignError('BAD_INPUT', problem, { cause });
    }
  }

  /** The one place where the kind of agent is chosen. */
  async create(name: string, role: Role): Promise<Agent> {
    const { settings } = await this.settings.read();
    const model = modelNamed(settings, name);
    if (model) return { takeTurn: (turn, host) => runLoop(model, turn, host) };
    const agent = settings.agents[name];
    if (!agent)
      throw new CountersignError('UNAVAILABLE', `${name} is no longer in config.yml. Add it again.`);
    const options = {
      command: commandOf(agent),
      env: { ...expandValues(agent.env, process.env), COUNTERSIGN_ROLE: role },
      timeoutMs: agent.timeout,
      readable: agent.readable,
      writable: agent.writable ?? [],
      hosts: agent.hosts,
      hiddenVariables: this.config.hiddenVariables,
    };
    if (agent.command) return new CommandAgent({ ...options, outputLimitBytes: settings.limits.outputBytes });
    const log = (message: string): void => this.log.info(message, { agent: name });
    return new AcpAgent(
      { ...options, name, preset: presetOf(agent), silenceMs: agent.silence, log },
      this.parked.parking,
    );
  }

  async presets(): Promise<PresetStatus[]> {
    return findPresets((await this.settings.read()).settings);
  }

  async testConnection(name: string): Promise<ConnectionResult> {
    const { settings, problem } = await this.settings.read();
    if (problem !== null) throw new CountersignError('BAD_INPUT', problem);
    const model = modelNamed(settings, requireAgentName(settings, name));
    const agent = settings.agents[name];
    return this.redaction.json(await (model ? tryModel(model) : tryProgram(agent ? commandOf(agent) : [])));
  }
}

function modelNamed({ models }: Settings, name: string): Model | null {
  const settings = Object.hasOwn(models, name) ? models[name] : undefined;
  return settings ? new Model(name, settings, process.env) : null;
}

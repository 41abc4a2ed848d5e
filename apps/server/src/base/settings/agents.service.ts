import {
  AcpAgent,
  type Agent,
  CommandAgent,
  type ConnectionResult,
  expandValues,
  Model,
  type Offers,
  runLoop,
  tryModel,
  tryProgram,
  type Tuning,
  type TurnHost,
} from '@countersign/agents';
import {
  AGENT_PRESETS,
  commandOf,
  CountersignError,
  presetOf,
  REASONING_LEVELS,
  requireAgentName,
  requireCandidates,
  requireRole,
  type Role,
  type Settings,
} from '@countersign/core';
import { expandHome, findPresets, type PresetStatus } from '@countersign/workspace';
import { Injectable } from '@nestjs/common';
import { Log } from '../../platform/log';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';
import { ParkedAgents } from './parked-agents';
import { SettingsService } from './settings.service';
import { NO_TUNING, requireEffort, tuned } from './tuning';

type AgentKind = 'MODEL' | 'ACP' | 'COMMAND';

export interface Candidate {
  /** Its name in config.yml. */
  name: string;
  kind: AgentKind;
  model: string | null;
}

/** What a person chose for one task. Null leaves it to the settings. */
export interface Choice extends Tuning {
  agent: string | null;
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

  /** Refuses what is known to be wrong. A model belongs to one agent, so choosing it rules out fallbacks. */
  async choose(role: Role, given: Partial<Choice>, present?: string): Promise<Choice> {
    const [agent = null, model = null, effort = null] = [given.agent, given.model, given.effort].map((text) =>
      this.redaction.optionalText(text?.trim()),
    );
    if (model === null && effort === null) return { agent, model, effort };
    const { settings } = await this.settings.read();
    const isOurName = model !== null && (agent ?? model) === model && Object.hasOwn(settings.models, model);
    const [{ name, kind }] = await this.candidates(role, isOurName ? model : agent, present);
    if (kind === 'MODEL') requireEffort(name, effort);
    return { agent: model === null ? agent : name, model: isOurName ? null : model, effort };
  }

  /** An ACP agent is started to ask it, in `directory`. A command takes any value, and so lists none. */
  async offers(
    name: string,
    model: string | null,
    directory: string,
    host: Pick<TurnHost, 'sandbox'>,
  ): Promise<Offers> {
    const { settings } = await this.settings.read();
    if (modelNamed(settings, requireAgentName(settings, name)))
      return { model: [], effort: REASONING_LEVELS.map((value) => ({ value, name: value })) };
    const agent = await this.create(name, 'developer', { model, effort: null });
    return agent instanceof AcpAgent ? agent.offers(directory, host) : { model: [], effort: [] };
  }

  /** The one place where the kind of agent is chosen. */
  async create(name: string, role: Role, tuning: Tuning): Promise<Agent> {
    const { settings } = await this.settings.read();
    const model = modelNamed(settings, name, tuning);
    if (model) return { takeTurn: (turn, host) => runLoop(model, turn, host) };
    const agent = settings.agents[name];
    if (!agent)
      throw new CountersignError('UNAVAILABLE', `${name} is no longer in config.yml. Add it again.`);
    const options = {
      command: programOf(agent),
      env: {
        ...ownKeys(agent),
        ...expandValues(agent.env, process.env),
        COUNTERSIGN_ROLE: role,
        ...(tuning.model !== null && { COUNTERSIGN_MODEL: tuning.model }),
        ...(tuning.effort !== null && { COUNTERSIGN_EFFORT: tuning.effort }),
      },
      timeoutMs: agent.timeout,
      readable: agent.readable,
      writable: agent.writable ?? [],
      hosts: agent.hosts,
      hiddenVariables: this.config.hiddenVariables,
    };
    if (agent.command) return new CommandAgent({ ...options, outputLimitBytes: settings.limits.outputBytes });
    const log = (message: string): void => this.log.info(message, { agent: name });
    return new AcpAgent(
      { ...options, name, tuning, preset: presetOf(agent), silenceMs: agent.silence, log },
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
    return this.redaction.json(await (model ? tryModel(model) : tryProgram(agent ? programOf(agent) : [])));
  }
}

/** No shell starts it, so nothing else would expand `~`. */
function programOf(agent: Settings['agents'][string]): string[] {
  return commandOf(agent).map(expandHome);
}

/** The keys that a preset signs in with. It gets them even where one of our models uses the same. */
function ownKeys(agent: Settings['agents'][string]): Record<string, string> {
  const preset = presetOf(agent);
  const names = preset ? AGENT_PRESETS[preset].keyVariables : [];
  return Object.fromEntries(names.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])));
}

function modelNamed({ models }: Settings, name: string, tuning = NO_TUNING): Model | null {
  const settings = Object.hasOwn(models, name) ? models[name] : undefined;
  return settings ? new Model(name, tuned(name, settings, tuning), process.env) : null;
}

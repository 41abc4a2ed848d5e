import { confirm, intro, log, outro, select, text } from '@clack/prompts';
import { listOf, parseProjectConfig, plural } from '@countersign/core';
import { type Client, columns, type Line, type Output, render } from '../../kit';
import { detectRules, hasLocalRules, writeRules } from '../../projects/local-rules';
import type { Project } from '../../projects/projects';
import {
  AddAgentPresetDocument,
  AgentPresetsDocument,
  type AgentPresetsQuery,
} from '../agent/agent.generated';
import { ModelsAndRolesDocument } from '../model/model.generated';
import { offerForge } from './forge';
import { markSetupSeen } from './seen';

export interface SetupContext {
  client: Client;
  output: Output;
  project: Project;
  /** Ends the dialogue, which is then offered again. */
  signal?: AbortSignal;
}

export interface SetupResult {
  skipped: boolean;
  rulesFile: string | null;
  agent: string | null;
}

type Preset = AgentPresetsQuery['agentPresets'][number];

const TERMINAL = { output: process.stderr };
const SKIPPED = Symbol('skipped');

/** Shows what was found, and changes only what the person agrees to. Escape leaves it at any point. */
export async function runSetup(context: SetupContext): Promise<SetupResult> {
  context.output.clearProgress();
  intro(render(`Set up Countersign for ${context.project.name}. Escape skips this.`, false), TERMINAL);
  const rulesFile = await setUpChecks(context);
  const agent = rulesFile === SKIPPED ? SKIPPED : await setUpAgent(context);
  const skipped =
    agent === SKIPPED || !(await offerForge(context.client, context.project.id, context.signal));
  if (!context.signal?.aborted) markSetupSeen();
  outro(
    skipped
      ? 'Skipped. Come back to it with: countersign setup'
      : 'Set up. To see it all at work: countersign demo',
    TERMINAL,
  );
  return {
    skipped,
    rulesFile: rulesFile === SKIPPED ? null : rulesFile,
    agent: agent === SKIPPED ? null : agent,
  };
}

async function setUpChecks({ project, signal }: SetupContext): Promise<string | null | typeof SKIPPED> {
  const { checks, source, error } = project.rules;
  const origin = source === 'FILE' ? 'in countersign.yml' : 'in your project';
  if (error) note(['countersign.yml cannot be read, so nothing can land until it is corrected.']);
  else if (checks.length === 0)
    note([`Found no checks ${origin}. Without one, every landing needs a waiver.`]);
  else {
    note([
      `Found ${plural(checks.length, 'check')} ${origin}. A change must pass ${checks.length === 1 ? 'it' : 'them'} to land on ${project.targetBranch}.`,
      ...columns(checks.map(({ name, command }) => [`  ${name}`, command])),
    ]);
  }
  if (source === 'FILE' || (await hasLocalRules(project.path))) return null;

  const answer = await (checks.length > 0
    ? confirm({
        ...TERMINAL,
        signal,
        initialValue: false,
        message: 'They work as they are. Write them to countersign.yml, to edit them?',
      })
    : text({ ...TERMINAL, signal, message: 'Which command tests this project? (Enter for none)' }));
  if (typeof answer === 'symbol') return SKIPPED;
  const command = typeof answer === 'string' ? answer.trim() : '';
  if (answer !== true && command === '') return null;

  const config = await detectRules(project.path);
  if (command) config.checks = parseProjectConfig(JSON.stringify({ checks: { test: command } })).checks;
  const file = await writeRules(project.path, config, false);
  note([`Wrote ${file}. Commit it on ${project.targetBranch} to put it in force.`]);
  return file;
}

async function setUpAgent({ client, signal }: SetupContext): Promise<string | null | typeof SKIPPED> {
  const { settings } = await client.request(ModelsAndRolesDocument, {});
  const present = [...settings.models, ...settings.agents].map(({ name }) => name);
  if (present.length > 0) {
    note([`Set up already: ${listOf(present)}. For more: countersign agent list`]);
    return null;
  }
  const { agentPresets } = await client.request(AgentPresetsDocument, {});
  const installed = agentPresets.filter((preset) => preset.installed);
  if (installed.length === 0) {
    note(howToGetAnAgent(agentPresets));
    return null;
  }
  const chosen = await select<Preset | null>({
    ...TERMINAL,
    signal,
    message: `Found ${listOf(installed.map(({ title }) => title))}. Which agent should do the work?`,
    options: [
      ...installed.map((value) => ({ value, label: value.title })),
      { value: null, label: 'None for now' },
    ],
  });
  if (typeof chosen === 'symbol') return SKIPPED;
  if (chosen === null) return null;
  await client.request(AddAgentPresetDocument, { name: chosen.name });
  note([
    `Added ${chosen.title}. Hand it a goal with: countersign run "GOAL"`,
    `If it is not signed in yet: ${chosen.signIn}`,
  ]);
  return chosen.name;
}

function howToGetAnAgent(presets: Preset[]): Line[] {
  return [
    'Found no coding agent. countersign exec needs none. To hand over goals, install one:',
    ...columns(presets.map(({ title, install }) => [`  ${title}`, install])),
    'Then run countersign setup. Or add a model on the Settings page.',
  ];
}

/** A repository's own text passes through `render`, which makes it harmless. */
function note(lines: Line[]): void {
  log.step(lines.map((line) => render(line, false)).join('\n'), TERMINAL);
}

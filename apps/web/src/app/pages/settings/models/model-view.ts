import type { AgentKind } from '@countersign/api';
import { roleLabel } from '../../../widgets/transcript/turn-view';
import type { SettingsDetailsFragment } from '../settings.generated';

/** What the dialogs edit. An empty text stands for none. */
export interface ModelForm {
  provider: string;
  model: string;
  address: string;
  keyVariable: string;
  inputPrice: number | null;
  outputPrice: number | null;
}

export interface AgentForm {
  kind: AgentKind;
  command: string;
}

/** A model or an outside agent: anything that can fill a role. */
export interface AgentView {
  name: string;
  kind: string;
  /** The model's name and address, or the command. */
  target: string;
  remark: string | undefined;
  warning: string | undefined;
  model?: ModelForm;
  agent?: AgentForm;
}

export interface RoleView {
  name: string;
  label: string;
  purpose: string;
  agent: string | null;
  /** It has a prefer or an exclude list, which only the file can edit. */
  hasLists: boolean;
  /** What is tried first. */
  filledBy: string | undefined;
  outcome: string;
}

export const PROVIDERS = new Map([
  ['anthropic', 'Anthropic'],
  ['openai', 'OpenAI'],
  ['google', 'Google'],
  ['openai-compatible', 'OpenAI-compatible server'],
]);

export function toAgentViews({ models, agents }: SettingsDetailsFragment): AgentView[] {
  return [
    ...models.map(({ name, provider, model, baseUrl, keyVariable, keyMissing, price }) => ({
      name,
      kind: PROVIDERS.get(provider) ?? provider,
      target: baseUrl ? `${model} at ${baseUrl}` : model,
      remark: price ? `$${price.input} in, $${price.output} out for a million tokens` : 'No price set',
      warning: keyMissing
        ? `Its key is missing. Set \`${keyVariable ?? ''}\`, then restart Countersign.`
        : undefined,
      model: {
        provider,
        model,
        address: baseUrl ?? '',
        keyVariable: keyVariable ?? '',
        inputPrice: price?.input ?? null,
        outputPrice: price?.output ?? null,
      },
    })),
    ...agents.map(({ name, kind, command }) => ({
      name,
      kind: kind === 'ACP' ? 'ACP agent' : 'Command',
      target: joinCommand(command),
      remark: undefined,
      warning: undefined,
      agent: { kind, command: joinCommand(command) },
    })),
  ];
}

export function toRoleView({
  name,
  purpose,
  agent,
  prefer,
  exclude,
  resolvesTo,
}: SettingsDetailsFragment['roles'][number]): RoleView {
  return {
    name,
    purpose,
    agent,
    label: roleLabel(name),
    hasLists: prefer.length + exclude.length > 0,
    filledBy: resolvesTo[0],
    outcome: resolvesTo.length > 0 ? resolvesTo.join(', then ') : 'none',
  };
}

/** Splits at spaces, except within quotes. No shell sees the words, so nothing else is special. */
export function splitCommand(line: string): string[] {
  const words = line.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? [];
  return words.map((word) => word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'));
}

/** The line that `splitCommand` reads back as the same words. */
function joinCommand(words: readonly string[]): string {
  const quoted = (word: string): string => `'${word.replaceAll("'", `'"'"'`)}'`;
  return words.map((word) => (/^[^\s"']+$/.test(word) ? word : quoted(word))).join(' ');
}

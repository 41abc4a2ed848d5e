import { readFile } from 'node:fs/promises';
import { resolveInside } from '@countersign/workspace';
import type { TurnRequest } from '../agent';
import { recap } from '../recap';
import { replyFormat } from '../reply-format';
import type { AcpState } from './acp-state';

const READ_ONLY = 'Change no files: this role only reads.';

export const AFTER_DENIAL =
  'That was denied. Do not try it in another way. Go on without it, or say why you cannot.';

/** The first prompt to a new process. `remembers`: it has loaded the conversation. */
export function openingPrompt(
  turn: TurnRequest,
  { turn: soFar }: AcpState,
  remembers: boolean,
  attached: readonly string[],
): string {
  const task = [
    ...(remembers ? [] : [turn.instructions]),
    turn.access === 'read' ? READ_ONLY : '',
    replyFormat(turn.replySchema),
    turn.context,
    ...(remembers ? [] : recap(turn.history)),
    turn.prompt,
    ...attached,
    ...soFar.steering,
  ];
  // An agent that was stopped may not have stored the prompt, so it gets all of it again.
  return [...task, ...(soFar.prompted ? interruption(soFar) : [])].filter(Boolean).join('\n\n');
}

/** The turn's instructions, less the text of a file that the agent has loaded from the checkout already. */
export async function instructionsBesides(
  name: string | undefined,
  { instructions, directory }: TurnRequest,
): Promise<string> {
  if (name === undefined || !instructions.includes(name)) return instructions;
  const loaded = await resolveInside(directory, name)
    .then((file) => readFile(file, 'utf8'))
    .catch(() => null);
  if (loaded === null) return instructions;
  const pointer = `${name}\n\nYou have loaded them yourself. If you have not, read that file now.\n\n# `;
  return instructions.replace(`${name}\n\n${loaded.trim()}\n\n# `, () => pointer);
}

export function steeringPrompt(messages: readonly string[]): string {
  return ['The user adds the following. Take it into account, and finish the task.', ...messages].join(
    '\n\n',
  );
}

function interruption({ done, asking }: AcpState['turn']): string[] {
  return [
    'You began this task and were interrupted. The files are as you left them. Go on from there.',
    done.length > 0 ? `Your last tool calls:\n${done.map((title) => `- ${title}`).join('\n')}` : '',
    asking
      ? `This call was waiting for permission and has not run. Make exactly the same call again:\n${asking}`
      : '',
  ];
}

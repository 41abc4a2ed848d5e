import type { AgentPlanItemStatus, ToolCallStatus } from '@countersign/api';
import {
  Braces,
  Brain,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleX,
  LoaderCircle,
  MessageSquareText,
} from 'lucide';
import type { Status } from '../../ui/status';
import { type ToolInputView, toToolInputView } from '../tool-input/tool-input-view';
import type { TranscriptLineFragment } from './conversations.generated';

/** What stays out of sight until it is asked for. */
interface Fold {
  form: 'fold';
  mark: Status;
  title: string;
  text?: string;
  input?: ToolInputView;
  output?: string | null;
}

type EntryBody =
  | Fold
  | { form: 'message' | 'notice'; text: string }
  | { form: 'said'; by: string; text: string }
  | { form: 'plan'; items: { text: string; status: Status }[] };

export type EntryView = EntryBody & { id: string; turnId: string; position: number };

const LONGEST_OPEN_PROMPT = 280;
const PROMPT: Status = { label: 'Prompt', tone: 'neutral', icon: MessageSquareText };
const THOUGHT: Status = { label: 'Thought', tone: 'neutral', icon: Brain };
const DATA: Status = { label: 'Reply', tone: 'neutral', icon: Braces };

const TOOL_VERBS = new Map([
  ['read_file', 'Read'],
  ['list_files', 'List files'],
  ['search', 'Search for'],
  ['apply_changes', 'Change files'],
  ['shell', 'Run'],
  ['run_checks', 'Run the checks'],
  ['ask_operator', 'Ask you'],
  ['delegate', 'Delegate'],
]);

const CALL_STATUS: Record<ToolCallStatus, Status> = {
  RUNNING: { label: 'Running', tone: 'accent', icon: LoaderCircle },
  SUCCEEDED: { label: 'Succeeded', tone: 'success', icon: CircleCheck },
  FAILED: { label: 'Failed', tone: 'danger', icon: CircleX },
};

const ITEM_STATUS: Record<AgentPlanItemStatus, Status> = {
  PENDING: { label: 'To do', tone: 'neutral', icon: CircleDashed },
  IN_PROGRESS: { label: 'Begun', tone: 'accent', icon: CircleDot },
  COMPLETED: { label: 'Done', tone: 'success', icon: CircleCheck },
};

export function toEntryView(entry: TranscriptLineFragment): EntryView {
  return { id: entry.id, turnId: entry.turnId, position: entry.position, ...bodyOf(entry) };
}

function bodyOf({ kind, text, status, input, output, plan }: TranscriptLineFragment): EntryBody {
  switch (kind) {
    case 'PROMPT':
      if (text.length <= LONGEST_OPEN_PROMPT) return { form: 'said', by: 'Prompt', text };
      return { form: 'fold', mark: PROMPT, title: `Prompt: ${opening(text)}`, text };
    case 'STEERING':
      return { form: 'said', by: 'You', text };
    case 'THOUGHT':
      return { form: 'fold', mark: THOUGHT, title: `Thought: ${opening(text)}`, text };
    case 'MESSAGE':
      return /^\s*(?:```(?:json)?\s*)?\{\s*"/.test(text)
        ? dataReply(text)
        : { form: 'message', text: text.trim() };
    case 'NOTICE':
      return { form: 'notice', text };
    case 'PLAN':
      return {
        form: 'plan',
        items: (plan ?? []).map((item) => ({ ...item, status: ITEM_STATUS[item.status] })),
      };
    case 'TOOL_CALL':
      return {
        form: 'fold',
        mark: CALL_STATUS[status ?? 'RUNNING'],
        title: callTitle(text),
        output,
        ...readable(input ?? ''),
      };
  }
}

/** A reply that is meant for Countersign, such as a plan. The page that it belongs to shows what it means. */
function dataReply(text: string): Fold {
  const unfenced = text.trim().replace(/^```(?:json)?|```$/g, '');
  return { form: 'fold', mark: DATA, title: 'Replied with structured data', ...readable(unfenced) };
}

/** Outside agents give their input in any form, and JSON may still be arriving. */
function readable(text: string): Pick<Fold, 'text' | 'input'> {
  try {
    return { input: toToolInputView(JSON.parse(text)) };
  } catch {
    return { text };
  }
}

/** The built-in agent begins a title with the tool's name. */
function callTitle(title: string): string {
  return title.replace(/^\w+/, (tool) => TOOL_VERBS.get(tool) ?? tool);
}

/** The first line that is no heading. */
function opening(text: string): string {
  return /^[^#\n].{0,200}/m.exec(text)?.[0] ?? '';
}

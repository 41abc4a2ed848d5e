export type QuestionKind = 'APPROVAL' | 'PERMISSION' | 'CLARIFICATION' | 'DECISION';

export interface TopicMeaning {
  label: string;
  kind: QuestionKind;
  /** What asks it, and acts on the answer. */
  asker: 'SESSION' | 'AGENT' | 'RUN' | 'PACKAGE' | 'REQUIREMENT';
  /** Approving it approves its session's change, and lands that. */
  lands?: true;
  /** Our own words for its options, where the keyword says too little. */
  optionLabels?: Readonly<Record<string, string>>;
}

const LANDS = { kind: 'APPROVAL', lands: true, optionLabels: { approve: 'Approve and land' } } as const;

const TOPICS = {
  landing: { label: 'A landing', asker: 'SESSION', ...LANDS },
  action: { label: 'A trusted action', kind: 'PERMISSION', asker: 'SESSION' },
  job: {
    label: 'A cancelled job',
    kind: 'DECISION',
    asker: 'SESSION',
    optionLabels: { retry: 'Start it again' },
  },
  permission: {
    label: 'A tool call',
    kind: 'PERMISSION',
    asker: 'AGENT',
    optionLabels: { always: 'Always for this project' },
  },
  sandbox_grant: { label: 'Something beyond the sandbox', kind: 'PERMISSION', asker: 'SESSION' },
  ask_operator: { label: 'An agent’s question', kind: 'CLARIFICATION', asker: 'AGENT' },
  mcp: { label: 'An outside agent’s question', kind: 'CLARIFICATION', asker: 'AGENT' },
  plan: { label: 'A plan', kind: 'APPROVAL', asker: 'RUN' },
  step: { label: 'A step', kind: 'APPROVAL', asker: 'RUN' },
  goal: { label: 'An unclear goal', kind: 'CLARIFICATION', asker: 'RUN' },
  referral: { label: 'A goal that is too large', kind: 'DECISION', asker: 'RUN' },
  'run-budget': { label: 'A run’s budget', kind: 'DECISION', asker: 'RUN' },
  chunk: { label: 'A blocked chunk', kind: 'DECISION', asker: 'PACKAGE' },
  package_stop: { label: 'A chosen stop', kind: 'DECISION', asker: 'PACKAGE' },
  package_budget: { label: 'A package’s budget', kind: 'DECISION', asker: 'PACKAGE' },
  package_debt: { label: 'Blocking debt', kind: 'DECISION', asker: 'PACKAGE' },
  package_fault: { label: 'A fault in a package', kind: 'DECISION', asker: 'PACKAGE' },
  package_rework: { label: 'More work on a package', kind: 'DECISION', asker: 'PACKAGE' },
  package_review: { label: 'A blocked final review', kind: 'DECISION', asker: 'PACKAGE' },
  close_commit: { label: 'A package’s landing', asker: 'PACKAGE', ...LANDS },
  requirement_question: {
    label: 'An open point of a requirement',
    kind: 'CLARIFICATION',
    asker: 'REQUIREMENT',
  },
  requirement_approval: { label: 'A requirement', kind: 'APPROVAL', asker: 'REQUIREMENT' },
  requirement_blocked: { label: 'A blocked requirement', kind: 'DECISION', asker: 'REQUIREMENT' },
} satisfies Record<string, TopicMeaning>;

export type QuestionTopic = keyof typeof TOPICS;

/** What each topic means. The names are stored with the questions, so keep them. */
export const QUESTION_TOPICS: Readonly<Record<QuestionTopic, TopicMeaning>> = TOPICS;

/** Our own keywords, such as `request-changes`, become words. An agent's options may be names, and stay. */
export function optionLabel(topic: QuestionTopic, option: string): string {
  const { kind, optionLabels = {} } = QUESTION_TOPICS[topic];
  if (kind === 'CLARIFICATION' || !/^[a-z _-]+$/.test(option)) return option;
  return optionLabels[option] ?? option.charAt(0).toUpperCase() + option.slice(1).replace(/[_-]/g, ' ');
}

const CANCELS_PACKAGE = { cancel: 'The package ends for good, and none of its work lands.' };

const FINAL_OPTIONS: Partial<Record<QuestionTopic, Readonly<Record<string, string>>>> = {
  job: { 'give up': 'The work that the job was for is cancelled. What it has changed stays on record.' },
  landing: {
    reject: 'The session ends for good, and nothing lands. To have it reworked, request changes instead.',
  },
  'run-budget': { stop: 'The run ends, and cannot be resumed.' },
  chunk: { skip: 'The chunk ends, and its work is left out of the package.' },
  package_budget: CANCELS_PACKAGE,
  package_fault: CANCELS_PACKAGE,
  package_rework: CANCELS_PACKAGE,
  package_review: CANCELS_PACKAGE,
  requirement_blocked: { cancel: 'The requirement ends for good.' },
};

/** What an option ends for good, so that a screen can ask first. Null for one that can be taken back. */
export function optionWarning(topic: QuestionTopic, option: string): string | null {
  return FINAL_OPTIONS[topic]?.[option] ?? null;
}

import { excerpt } from './check-feedback';

const OBSERVATIONS_LENGTH = 80_000;

export const PLANNER_INSTRUCTIONS = `You plan changes to a code repository. Read and search it as much as you need, but change nothing: \
Countersign executes your plan once a person has approved it, and then runs the project's checks itself.

Reply with one JSON object and nothing else:
{ "summary": "the approach", "steps": [{ "id": "edit", "description": "what it does", "tool": "NAME", "input": {}, "dependsOn": [], "writes": ["src/**"], "timeout": "10m" }] }

- A step names a "tool" or a "skill". Its input is used exactly as written, and cannot refer to another step's output.
- Steps run in parallel unless "dependsOn" orders them. When a step fails, those that depend on it are skipped.
- "writes" lists the files that a step changes; [] means none. A shell step without it runs alone.
- Use "delegate" for work whose exact edits you cannot write down now.
- Never weaken a test or a check to make it pass.

When something that only the person knows is missing, reply { "clarification": "your question" } instead.`;

const REFERRAL = `When the goal is big, vague or spread wide, or touches what users see, the data model, authentication \
or integrations, it needs requirements review first. A small fix does not. To send it there, reply { "refer": "why" }.`;

const REPRODUCE = `Do not fix anything yet. First show the failure: add "reproduction" to your plan, a shell command that \
exits with an error while the bug is there and with 0 once it is fixed. The steps prepare it, for example by adding a test, \
and may be empty. Countersign runs the command after them.`;

export const AGENT_INSTRUCTIONS = `You work on a goal in a checkout of a code repository. Make the change in its files, and do not commit. \
When you reply, Countersign runs the project's checks itself and tells you of any that fail. \
Never weaken a test or a check to make it pass. Reply with a short account of what you changed.`;

export interface PlannerBrief {
  goal: string;
  tools: readonly { name: string; description: string; inputSchema: unknown }[];
  skills: readonly { name: string; description: string }[];
  /** All that the run has learnt: answers, feedback, and what earlier plans did. */
  observations: readonly string[];
  mayRefer: boolean;
  mustReproduce: boolean;
  /** The command that has shown the failure. */
  reproduction: string | null;
  /** Why the last reply could not be used. */
  fault: string | null;
}

/** It stands alone, since a plain command remembers no earlier turn. */
export function plannerPrompt(brief: PlannerBrief): string {
  const { goal, tools, skills, observations, reproduction, fault } = brief;
  const share = Math.floor(OBSERVATIONS_LENGTH / Math.max(1, observations.length));
  return sections({
    Goal: goal,
    'Requirements review': brief.mayRefer && REFERRAL,
    'Reproduce first': brief.mustReproduce && REPRODUCE,
    'Fix the failure':
      reproduction &&
      `This command shows the failure. Make it pass, and leave the reproduction as it is:\n${reproduction}`,
    'Tools for steps': tools
      .map(
        ({ name, description, inputSchema }) =>
          `- ${name}: ${description}\n  Input: ${JSON.stringify(inputSchema)}`,
      )
      .join('\n'),
    'Skills for steps': skills.map(({ name, description }) => `- ${name}: ${description}`).join('\n'),
    'What has happened so far': observations.map((observation) => excerpt(observation, share)).join('\n\n'),
    'Your last reply could not be used': fault && `${fault}\nReply again, with the whole plan.`,
  });
}

/** The prompt of each attempt of an agent that is held to the checks. */
export function agentPrompt(goal: string, checkFeedback: string | null): string {
  const task = sections({ Goal: goal });
  return checkFeedback ? `${task}\n\n${failedChecksPrompt(checkFeedback)}` : task;
}

export function failedChecksPrompt(checkFeedback: string): string {
  return sections({
    'These checks failed on your work': `${checkFeedback}\n\nYour changes are still in place. Fix the cause.`,
  });
}

export interface SkillBrief {
  goal: string;
  task: string;
  input: Record<string, unknown>;
  skill: { name: string; instructions: string };
}

/** What an agent is told for a step that names a skill. */
export function skillPrompt({ goal, task, input, skill }: SkillBrief): string {
  return sections({
    'Your task': task,
    'Its input': Object.keys(input).length > 0 && JSON.stringify(input, null, 2),
    [`Follow the skill ${skill.name}`]: skill.instructions,
    'The goal that it is part of': goal,
  });
}

export function sections(bodies: Record<string, string | false | null>): string {
  return Object.entries(bodies)
    .flatMap(([heading, body]) => (body ? [`# ${heading}\n\n${body}`] : []))
    .join('\n\n');
}

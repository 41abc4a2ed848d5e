import type { BudgetInput } from '@countersign/api';
import { CountersignError } from '@countersign/core';
import {
  argument,
  attachOption,
  choiceOption,
  detachOption,
  durationOption,
  integerOption,
  textOption,
  tuningOptions,
} from '../../kit';

export const runArgument = argument('run', "the run's id, or a unique prefix of it");

export const runOptions = {
  mode: choiceOption('--mode <mode>', 'how to go about it (default: orchestrate)', [
    'PLAN',
    'EXECUTE',
    'ORCHESTRATE',
    'AGENT',
    'DEBUG',
  ]),
  planFile: textOption('--plan <file>', 'the plan to start with, in JSON or YAML; - reads standard input'),
  agent: textOption('--agent <name>', 'the model or agent that plans, or that works in agent mode'),
  ...tuningOptions,
  attach: attachOption,
  approval: choiceOption('--approval <level>', 'what to ask before acting (default: plan)', [
    'NONE',
    'PLAN',
    'EVERY_STEP',
  ]),
  maxIterations: integerOption('--max-iterations <n>', 'attempts (default: 5, or 10 in agent mode)', {
    min: 1,
    max: 100,
  }),
  maxParallelSteps: integerOption('--max-parallel-steps <n>', 'steps at a time (default: 4)', {
    min: 1,
    max: 64,
  }),
  maxTokens: integerOption('--max-tokens <n>', 'pause and ask after this many tokens', { min: 1, max: 1e12 }),
  maxCost: textOption('--max-cost <dollars>', 'pause and ask after this cost, such as 2.50'),
  maxTime: durationOption('--max-time <duration>', 'pause and ask after this time at work, such as 30m'),
  detach: detachOption,
};

export function budgetOf({
  maxTokens,
  maxCost,
  maxTime,
}: {
  maxTokens?: number;
  maxCost?: string;
  maxTime?: number;
}): BudgetInput {
  const costUsd = maxCost === undefined ? undefined : Number(maxCost.trim().replace(/^\$/, ''));
  if (costUsd !== undefined && !(costUsd > 0 && Number.isFinite(costUsd))) {
    throw new CountersignError('BAD_INPUT', '--max-cost needs US dollars above zero, such as 2.50.');
  }
  return { tokens: maxTokens, costUsd, durationMs: maxTime };
}

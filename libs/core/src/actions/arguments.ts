import { CountersignError } from '../errors';
import { truncate } from '../text';

export interface ActionParameter {
  name: string;
  type: 'string' | 'number' | 'boolean';
  /** Empty when any value of the type will do. */
  choices: readonly string[];
  /** Null when it is required. */
  default: string | null;
}

/** Checked values, in the spelling that the command gets. */
export type ActionArguments = Readonly<Record<string, string>>;

const LONGEST_VALUE = 8000;
/** A person must be able to read all that they approve. */
const UNREADABLE = /(?![\n\t])[\p{Cc}\p{Bidi_Control}\p{Cs}]/u;
const SPELLINGS = { number: /^-?\d+(?:\.\d+)?$/, boolean: /^(?:true|false)$/ };

export function textParameter(name: string, fallback: string | null = null): ActionParameter {
  return { name, type: 'string', choices: [], default: fallback };
}

export function resolveArguments(
  action: { name: string; parameters: readonly ActionParameter[] },
  given: Readonly<Record<string, unknown>>,
): ActionArguments {
  const refuse = (problem: string): never => {
    const takes = describeParameters(action.parameters) || 'no arguments';
    throw new CountersignError('BAD_INPUT', `${problem} ${action.name} takes ${takes}.`);
  };
  const values = new Map(Object.entries(given));
  for (const key of values.keys()) {
    if (!action.parameters.some(({ name }) => name === key)) refuse(`"${truncate(key, 60)}" is not known.`);
  }
  return Object.fromEntries(
    action.parameters.map((parameter) => {
      const value =
        values.get(parameter.name) ?? parameter.default ?? refuse(`"${parameter.name}" is missing.`);
      const isScalar = typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean';
      const text = isScalar ? String(value) : refuse(`"${parameter.name}" must be a single value.`);
      const problem = problemWith(parameter, text);
      return [parameter.name, problem === null ? text : refuse(`"${parameter.name}" ${problem}.`)];
    }),
  );
}

export function describeParameters(parameters: readonly ActionParameter[]): string {
  return parameters
    .map(({ name, type, choices, default: fallback }) => {
      const shape = `${name}=<${choices.join('|') || type}>`;
      return fallback === null ? shape : `[${shape}]`;
    })
    .join(' ');
}

/** Quoted, so that no value can pass for another argument. */
export function describeArguments(values: ActionArguments): string {
  return Object.entries(values)
    .map(([name, value]) => `${name}=${JSON.stringify(value)}`)
    .join(' ');
}

/** The prefix keeps an argument from setting PATH or the like. */
export function argumentVariables(values: ActionArguments): Record<string, string> {
  return Object.fromEntries(
    Object.entries(values).map(([name, value]) => [`ARG_${name.toUpperCase()}`, value]),
  );
}

function problemWith({ type, choices }: ActionParameter, text: string): string | null {
  if (text.length > LONGEST_VALUE) return `is longer than ${LONGEST_VALUE} characters`;
  if (UNREADABLE.test(text)) return 'holds a control character';
  if (type !== 'string' && !SPELLINGS[type].test(text)) return `must be a ${type}`;
  return choices.length === 0 || choices.includes(text) ? null : 'is not one of the choices';
}

import { suggestion } from '../user-file/issues';
import type { CheckDefinition } from './checks';

interface Named {
  readonly checks: readonly CheckDefinition[];
  readonly services: readonly { readonly name: string }[];
  readonly heldOut: Readonly<Record<string, string>>;
}

/** The checks that one needs, directly or through others, in the order in which they run. */
export function neededChecks(checks: readonly CheckDefinition[], check: CheckDefinition): CheckDefinition[] {
  const seen = new Set<string>();
  const before = ({ needs = [] }: CheckDefinition): CheckDefinition[] =>
    needs.flatMap((name) => {
      const needed = seen.has(name) ? undefined : checks.find((one) => one.name === name);
      seen.add(name);
      return needed ? [...before(needed), needed] : [];
    });
  return before(check);
}

/** Names under `needs`, `services` and `heldOut` that lead nowhere, or in a circle. */
export function brokenReferences({
  checks,
  services,
  heldOut,
}: Named): { path: (string | number)[]; message: string }[] {
  const unknown = (kind: 'check' | 'service', name: string, path: (string | number)[]) => {
    const known = (kind === 'check' ? checks : services).map((one) => one.name);
    const message = `names the ${kind} "${name}", which is not under "${kind}s". ${suggestion(name, known)}`;
    return known.includes(name) ? [] : [{ path, message }];
  };
  return [
    ...checks.flatMap((check) => {
      const at = ['checks', check.name];
      const circle = {
        path: [...at, 'needs'],
        message: `leads back to "${check.name}". Take one need away.`,
      };
      return [
        ...(check.needs ?? []).flatMap((name, index) => unknown('check', name, [...at, 'needs', index])),
        ...(check.services ?? []).flatMap((name, index) =>
          unknown('service', name, [...at, 'services', index]),
        ),
        ...(neededChecks(checks, check).includes(check) ? [circle] : []),
      ];
    }),
    ...Object.keys(heldOut).flatMap((name) => unknown('check', name, ['heldOut', name])),
  ];
}

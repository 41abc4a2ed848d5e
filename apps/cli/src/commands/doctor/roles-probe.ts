import { agentNames, candidatesFor, keyVariableOf, listOf, ROLES } from '@countersign/core';
import { DataFolder } from '@countersign/workspace';
import { type Finding, ok, warning } from './probe';

/** It calls no model, since that costs money: `countersign model test` does. */
export async function rolesProbe(): Promise<Finding> {
  const settings = await new DataFolder().readSettings().catch(() => null);
  if (!settings) return warning('Not checked: correct config.yml first.');
  if (agentNames(settings).length === 0)
    return warning('No model or agent is set up, and runs need one. See how with: countersign model list');
  const unfilled = ROLES.filter((role) => role !== 'default' && candidatesFor(settings, role).length === 0);
  if (unfilled.length > 0)
    return warning(`Nothing fills ${listOf(unfilled)}. Set roles.default in config.yml.`);
  const variables = new Set(Object.values(settings.models).flatMap((model) => keyVariableOf(model) ?? []));
  const unset = [...variables].filter((name) => !process.env[name]?.trim());
  return unset.length > 0
    ? warning(`A model's key is missing. Set ${listOf(unset)} before Countersign starts.`)
    : ok(`Filled from ${listOf(agentNames(settings))}. Try them with: countersign model test`);
}

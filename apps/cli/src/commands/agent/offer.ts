import { agentNames, listOf, type Settings } from '@countersign/core';
import { findPresets } from '@countersign/workspace';

/** What to do when no model or agent is set up. Null when one is. */
export function offerAgents(settings: Settings): string | null {
  if (agentNames(settings).length > 0) return null;
  const installed = findPresets(settings).filter((preset) => preset.installed);
  const [first] = installed;
  if (!first) return 'No model or agent is set up. See which agents you can add: countersign agent list';
  const found = listOf(installed.map(({ title }) => title));
  return `Found ${found}. To hand goals to ${first.title}, run: countersign agent add ${first.name}`;
}

import { nearest } from '../text';

interface GraphNode {
  id: string;
  dependsOn: readonly string[];
}

/** Repeated ids, unknown dependencies and a cycle, each as a sentence. `noun` is what a node is called. */
export function dependencyFaults(nodes: readonly GraphNode[], noun: string): string[] {
  const faults: string[] = [];
  const ids = new Set<string>();
  for (const { id } of nodes) {
    if (ids.has(id)) faults.push(`More than one ${noun} has the id "${id}". Give each its own.`);
    ids.add(id);
  }
  for (const { id, dependsOn } of nodes) {
    for (const unknown of dependsOn.filter((dependency) => !ids.has(dependency))) {
      const guess = faults.length < 10 ? nearest(unknown, ids) : undefined;
      const hint = guess ? `Did you mean "${guess}"?` : 'Add it, or remove the dependency.';
      faults.push(`The ${noun} "${id}" depends on "${unknown}", which does not exist. ${hint}`);
    }
  }
  const cycle = faults.length === 0 ? findCycle(nodes) : null;
  if (cycle) faults.push(`The dependencies form a cycle: ${cycle.join(' → ')}. Remove one of them.`);
  return faults;
}

/** The ids of all that depends on one of the roots, directly or not. */
export function dependentsOf(nodes: readonly GraphNode[], roots: readonly string[]): Set<string> {
  const direct = directDependents(nodes);
  const found = new Set(roots.flatMap((root) => direct.get(root) ?? []));
  for (const id of found) for (const dependent of direct.get(id) ?? []) found.add(dependent);
  return found;
}

function directDependents(nodes: readonly GraphNode[]): Map<string, string[]> {
  const dependents = new Map<string, string[]>(nodes.map(({ id }) => [id, []]));
  for (const { id, dependsOn } of nodes)
    for (const dependency of dependsOn) dependents.get(dependency)?.push(id);
  return dependents;
}

/** Without recursion, since a chain can be as long as the step limit. */
function findCycle(nodes: readonly GraphNode[]): string[] | null {
  const unmet = new Map(nodes.map(({ id, dependsOn }) => [id, new Set(dependsOn)]));
  const dependents = directDependents(nodes);
  const free = new Set(nodes.filter(({ dependsOn }) => dependsOn.length === 0).map(({ id }) => id));
  for (const id of free) {
    unmet.delete(id);
    for (const dependent of dependents.get(id) ?? []) {
      unmet.get(dependent)?.delete(id);
      if (unmet.get(dependent)?.size === 0) free.add(dependent);
    }
  }
  // Whatever is left has an unmet dependency, so following those must come round.
  const path: string[] = [];
  for (let [id] = unmet.keys(); id !== undefined; [id] = unmet.get(id) ?? []) {
    if (path.includes(id)) return [...path.slice(path.indexOf(id)), id];
    path.push(id);
  }
  return null;
}

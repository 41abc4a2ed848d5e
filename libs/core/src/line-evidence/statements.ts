import { withoutLayout } from '../integrity/versions';
import { childrenOf, nodesOf, type Node } from '../syntax/nodes';

const EFFECTS = ['expression_statement', 'defer_statement', 'assignment_statement', 'inc_statement'];
const BLOCK = /block$|^(program|module|statement_list)$/;
const NAME = /[A-Za-z_$][\w$]*/g;
/** What stands before an `=` that assigns: one name, or several that are taken apart. */
const ASSIGNED = /(?<![\w$.])[\w$,{}[\] ]+(?=:?=(?![=>]))/g;

/** Statements that are there for their effect, have their lines to themselves, and leave their block whole if cut. */
export function looseStatements(root: Node, code: readonly string[]): Node[] {
  return nodesOf(root, EFFECTS).filter(({ parent, text, startPosition, endPosition }) => {
    const lines = code.slice(startPosition.row, endPosition.row + 1).join('\n');
    const hasNeighbours = parent !== null && BLOCK.test(parent.type) && childrenOf(parent).length > 1;
    return hasNeighbours && withoutLayout(lines) === withoutLayout(text);
  });
}

/** Whether `removed` calls or sets the same thing. */
export function isEditOf(statement: Node, removed: string): boolean {
  const [subject = ''] = statement.text.split(/[(=]|[-+*/|&]=/);
  return withoutLayout(removed).includes(withoutLayout(subject));
}

/** Whether `user` speaks of a variable that `giver` sets. */
export function dependsOn(user: string, giver: string): boolean {
  const given = new Set((giver.match(ASSIGNED) ?? []).join(' ').match(NAME));
  return (user.match(NAME) ?? []).some((name) => given.has(name));
}

/** The line on which the function, loop or branch around it begins. 0 at the top of a file. */
export function startOfOwner({ parent }: Node): number {
  const block = parent?.type === 'statement_list' ? parent.parent : parent;
  return (block?.parent?.startPosition.row ?? -1) + 1;
}

import { CountersignError, DEEPEST_NESTING } from '@countersign/core';
import {
  Kind,
  Lexer,
  Source,
  TokenKind,
  type DocumentNode,
  type FieldNode,
  type SelectionNode,
} from 'graphql';

/** Room for a whole batch of changes that is written into the query. */
export const MOST_TOKENS = 200_000;
/** An alias is the one way to make the server do the same work twice. */
const ALIAS_COST = 100;
/** A field that is merely repeated runs once, but validation compares every pair of them. */
const REPEAT_COST = 5;

const NESTING: Partial<Record<TokenKind, number>> = {
  [TokenKind.BRACE_L]: 1,
  [TokenKind.BRACKET_L]: 1,
  [TokenKind.BRACE_R]: -1,
  [TokenKind.BRACKET_R]: -1,
};

/** Before parsing, which recurses. */
export function requireParsable(query: string): void {
  let [count, depth] = [0, 0];
  for (const kind of tokensOf(query)) {
    depth += NESTING[kind] ?? 0;
    if (depth > DEEPEST_NESTING)
      throw new CountersignError(
        'LIMIT',
        `The query is nested more than ${DEEPEST_NESTING} levels deep. Split it.`,
      );
    if (++count > MOST_TOKENS)
      throw new CountersignError('LIMIT', 'The query is too long. Split it, or pass its data as variables.');
  }
}

/** Before validation, which is quadratic. It stops at the limit, so fragments that multiply cost no time. */
export function requireAffordable({ definitions }: DocumentNode, limit: number): void {
  const fragments = new Map(
    definitions.flatMap((one) => (one.kind === Kind.FRAGMENT_DEFINITION ? [[one.name.value, one]] : [])),
  );
  const spread = new Set<unknown>();
  let cost = 0;

  function spend(amount: number, depth: number): void {
    cost += amount;
    if (cost <= limit && depth <= DEEPEST_NESTING) return;
    const message = `The query is over the cost limit of ${limit}: a field costs 1, and each further alias of one ${ALIAS_COST}. Split it, or raise limits.queryCost in config.yml.`;
    throw new CountersignError('LIMIT', message);
  }

  function fieldsIn(selections: readonly SelectionNode[], depth: number): FieldNode[] {
    return selections.flatMap((selection) => {
      spend(1, depth);
      if (selection.kind === Kind.FIELD) return [selection];
      const fragment =
        selection.kind === Kind.INLINE_FRAGMENT ? selection : fragments.get(selection.name.value);
      spread.add(fragment);
      return fieldsIn(fragment?.selectionSet.selections ?? [], depth + 1);
    });
  }

  function charge(selections: readonly SelectionNode[], depth: number): void {
    for (const named of Map.groupBy(fieldsIn(selections, depth), ({ name }) => name.value).values()) {
      const results = Map.groupBy(named, ({ alias, name }) => (alias ?? name).value);
      spend((results.size - 1) * ALIAS_COST + (named.length - results.size) * REPEAT_COST, depth);
      for (const merged of results.values())
        charge(
          merged.flatMap(({ selectionSet }) => selectionSet?.selections ?? []),
          depth + 1,
        );
    }
  }

  for (const one of definitions)
    if (one.kind === Kind.OPERATION_DEFINITION) charge(one.selectionSet.selections, 0);
  for (const one of definitions)
    if (one.kind === Kind.FRAGMENT_DEFINITION && !spread.has(one)) charge(one.selectionSet.selections, 0);
}

function* tokensOf(query: string): Generator<TokenKind> {
  const lexer = new Lexer(new Source(query));
  try {
    while (lexer.advance().kind !== TokenKind.EOF) yield lexer.token.kind;
  } catch {
    // The parser meets the same fault, and says where it is.
  }
}

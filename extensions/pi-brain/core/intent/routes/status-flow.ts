import type { Node, Statement } from "typescript6";
import { isFunction, ts } from "../typescript/syntax.ts";

/** `undefined` where it is computed. */
export type Status = number | undefined;

/** A place where a handler sets its status. */
export interface Setter {
  node: Node;
  status: Status;
  /** The answer is sent with it, so nothing that follows has this status. */
  sends?: boolean;
}

const statementsOf = (node: Node): readonly Statement[] =>
  ts.isBlock(node) || ts.isCaseOrDefaultClause(node) ? node.statements : [];

/** The statuses that an answer may have at a node of a function, by the ways that lead there. */
export function statusesAt(node: Node, holder: Node, setters: readonly Setter[], usual: readonly Status[]): readonly Status[] {
  // What is returned may set the status itself, in a callback.
  const own = setters.findLast((each) => each.node.pos >= node.pos && each.node.pos < node.end);
  if (own) return [own.status];

  const through = (statements: readonly Statement[], before: readonly Status[]): readonly Status[] =>
    statements.reduce((statuses, each) => (statuses.length > 0 ? [...new Set(after(each, statuses))] : []), before);
  function after(statement: Node | undefined, before: readonly Status[]): readonly Status[] {
    if (!statement) return before;
    if (ts.isReturnStatement(statement) || ts.isThrowStatement(statement)) return [];
    if (ts.isIfStatement(statement))
      return [statement.thenStatement, statement.elseStatement].flatMap((each) => after(each, before));
    if (ts.isTryStatement(statement))
      return [statement.tryBlock, statement.catchClause?.block].flatMap((each) => (each ? after(each, before) : []));
    if (ts.isSwitchStatement(statement)) {
      const { clauses } = statement.caseBlock;
      const ways = clauses.filter(({ statements }) => statements.length > 0).flatMap((each) => after(each, before));
      return clauses.some(ts.isDefaultClause) ? ways : [...ways, ...before];
    }
    const setter = setters.findLast(
      (each) => ts.findAncestor(each.node, (around) => ts.isStatement(around) || isFunction(around)) === statement,
    );
    if (setter) return setter.sends ? [] : [setter.status];
    return through(statementsOf(statement), before);
  }
  function at(inner: Node): readonly Status[] {
    if (inner === holder) return usual;
    const before = at(inner.parent);
    const statuses = through(
      statementsOf(inner.parent).filter(({ end }) => end <= inner.pos),
      before,
    );
    // A function may be declared after the last `return`.
    return statuses.length > 0 ? statuses : before;
  }
  return at(node);
}

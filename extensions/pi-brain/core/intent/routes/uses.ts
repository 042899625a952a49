import type { CallExpression, Expression, FunctionLikeDeclaration, Identifier, Node, ParameterDeclaration } from "typescript6";
import type { Program } from "../typescript/program.ts";
import { descendantsOf, isFunction, isWrapper, nameOf, ts } from "../typescript/syntax.ts";

/** One use of a parameter: `res.status(201).json(x)` has the steps `status` and `json`, each with its call. */
export interface Use {
  steps: { name: string; node: Node; call: CallExpression | undefined }[];
  /** The whole expression. */
  node: Expression;
}

/** How many calls deep a parameter is followed. */
export const MAX_CALL_DEPTH = 3;

/** A call that is given a value, and the parameter that takes it if the function is the repository's. */
export interface HandOver {
  call: CallExpression;
  callee?: FunctionLikeDeclaration;
  parameter?: ParameterDeclaration;
}

export function handOver(program: Program, node: Expression): HandOver | undefined {
  const { values, project } = program;
  const { parent: call } = node;
  if (isWrapper(call)) return handOver(program, call);
  if (!ts.isCallExpression(call) || call.expression === node) return undefined;
  const callee = values.of(call.expression);
  if (!isFunction(callee) || !callee.body || !project.placeOf(callee)) return { call };
  const parameter = parametersOf(callee)[call.arguments.indexOf(node)];
  return parameter && !parameter.dotDotDotToken ? { call, callee, parameter } : { call };
}

export const parametersOf = ({ parameters }: FunctionLikeDeclaration): ParameterDeclaration[] =>
  parameters.filter((each) => nameOf(each) !== "this");

/** Where a function uses one of its parameters or variables. */
export function usesOf({ values }: Program, declaration: Node | undefined): Use[] {
  const name = declaration && nameOf(declaration);
  const body = ts.findAncestor(declaration, isFunction)?.body;
  const words = name && body ? descendantsOf(body).filter(ts.isIdentifier) : [];
  const isIt = (word: Identifier): boolean =>
    word.text === name && word.parent !== declaration && values.declarationOf(word) === declaration;
  return words.filter(isIt).map((word) => {
    const use: Use = { steps: [], node: word };
    for (
      let { parent } = word;
      ts.isPropertyAccessExpression(parent) && parent.expression === use.node;
      parent = use.node.parent
    ) {
      const call = ts.isCallExpression(parent.parent) && parent.parent.expression === parent ? parent.parent : undefined;
      use.steps.push({ name: parent.name.text, node: parent, call });
      use.node = call ?? parent;
    }
    return use;
  });
}

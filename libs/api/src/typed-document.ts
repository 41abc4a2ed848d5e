/** The text of a GraphQL operation. At run time it is a plain string; the types exist only for the compiler. */
export type TypedDocument<Result, Variables> = string & {
  readonly __apiType?: (variables: Variables) => Result;
};

export interface ToolDescription {
  /** Safe for every provider. */
  name: string;
  description: string;
  inputSchema: Record<string, unknown>;
}

export interface Picture {
  mediaType: string;
  /** In base64. */
  data: string;
}

export type ToolOutcome =
  | { outcome: 'succeeded' | 'failed'; output: string; picture?: Picture }
  /** For a person, or for another agent. */
  | { outcome: 'waiting' };

/** A side effect, in the terms that permission rules and the person who is asked both use. */
export interface PermissionRequest {
  /** One of our tools, or the nearest to what an outside agent wants, such as `shell` or `apply_changes`. */
  tool: string;
  /** What would happen, in a line. */
  title: string;
  /** From the project's folder; one outside it begins with `../`. */
  paths: string[];
  command: string | null;
  /** It wants to go beyond the sandbox, which a person must allow each time. */
  outsideSandbox?: boolean;
  /** The diff or the arguments, for the person who decides. */
  details: string | null;
}

import type { Status } from '../../ui/status';

export const NODE_WIDTH = 176;
export const NODE_HEIGHT = 52;

export interface GraphNode {
  id: string;
  label: string;
  status: Status;
  /** Follows the status on the node's second line, such as how long it took. */
  detail?: string;
  dependsOn: readonly string[];
}

/** All that decides a layout, so a change of status moves nothing. */
export type GraphShape = readonly Pick<GraphNode, 'id' | 'dependsOn'>[];

export interface GraphLayout {
  width: number;
  height: number;
  /** Each node's top left corner. */
  places: ReadonlyMap<string, { x: number; y: number }>;
  edges: { from: string; to: string; path: string }[];
}

import { Graph, layout, type EdgeLabel, type GraphLabel, type NodeLabel, type Point } from '@dagrejs/dagre';
import { type GraphLayout, type GraphShape, NODE_HEIGHT, NODE_WIDTH } from './graph-model';

const MARGIN = 16;

/** Places each node to the right of all that it depends on. Dependencies on unknown nodes are left out. */
export function layOut(shape: GraphShape): GraphLayout {
  // Nodes go by position, because dagre keeps them in plain objects, where an id such as "constructor" breaks.
  const names = new Map(shape.map(({ id }, index) => [id, String(index)]));
  const graph = new Graph<GraphLabel, NodeLabel, EdgeLabel>();
  graph.setGraph({ rankdir: 'LR', nodesep: 12, ranksep: 40, edgesep: 8, marginx: MARGIN, marginy: MARGIN });
  const boxes = shape.map(({ id }, index) => {
    const box: NodeLabel = { width: NODE_WIDTH, height: NODE_HEIGHT };
    graph.setNode(String(index), box);
    return { id, box };
  });
  const links = shape.flatMap(({ id, dependsOn }, index) =>
    [...new Set(dependsOn)].flatMap((from) => {
      const source = names.get(from);
      if (source === undefined) return [];
      const route: EdgeLabel = {};
      graph.setEdge(source, String(index), route);
      return [{ from, to: id, route }];
    }),
  );
  layout(graph);

  const places = new Map(
    boxes.map(({ id, box: { x = 0, y = 0 } }) => [id, { x: x - NODE_WIDTH / 2, y: y - NODE_HEIGHT / 2 }]),
  );
  const sideOf = (id: string, offset: number): Point => {
    const { x = 0, y = 0 } = places.get(id) ?? {};
    return { x: x + offset, y: y + NODE_HEIGHT / 2 };
  };
  const { width = 0, height = 0 } = graph.graph();
  return {
    width,
    height,
    places,
    edges: links.map(({ from, to, route }) => ({
      from,
      to,
      path: curveThrough([sideOf(from, NODE_WIDTH), ...lanes(route), sideOf(to, 0)]),
    })),
  };
}

/** Where an edge passes a column of nodes. dagre's points alternate between columns and the gaps between them. */
function lanes({ points = [] }: EdgeLabel): Point[] {
  return points
    .slice(1, -1)
    .filter((_, index) => index % 2 === 1)
    .flatMap(({ x, y }) => [
      { x: x - NODE_WIDTH / 2, y },
      { x: x + NODE_WIDTH / 2, y },
    ]);
}

function curveThrough(points: readonly Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const before = points[index - 1];
      if (!before) return `M${x} ${y}`;
      const middle = (before.x + x) / 2;
      return `C${middle} ${before.y} ${middle} ${y} ${x} ${y}`;
    })
    .join('');
}

import { layOut } from './graph-layout';
import { NODE_HEIGHT, NODE_WIDTH } from './graph-model';

it('puts a node to the right of its dependencies, and parallel ones apart', () => {
  const { places, edges } = layOut([
    { id: 'constructor', dependsOn: [] },
    { id: '__proto__', dependsOn: [] },
    { id: 'join', dependsOn: ['constructor', '__proto__', '__proto__', 'unknown'] },
  ]);
  const [first, second, join] = [...places.values()];
  expect(join.x).toBeGreaterThan(first.x + NODE_WIDTH);
  expect(Math.abs(first.y - second.y)).toBeGreaterThan(NODE_HEIGHT);
  expect(edges.map(({ from }) => from)).toEqual(['constructor', '__proto__']);
  expect(edges[0].path.endsWith(`${join.x} ${join.y + NODE_HEIGHT / 2}`)).toBe(true);
});

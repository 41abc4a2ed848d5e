import { contentHeight, LINE_HEIGHT, lineWindow } from './line-window';

describe('lineWindow', () => {
  it('draws all of a short output', () => {
    expect(lineWindow(3, Infinity)).toEqual({ first: 0, end: 3, top: 0 });
  });

  it('draws only the lines around the scroll position, each in its place', () => {
    const { first, end, top } = lineWindow(100_000, 5000 * LINE_HEIGHT);
    expect(first).toBeLessThan(5000);
    expect(end).toBeGreaterThan(5024);
    expect(end - first).toBeLessThan(100);
    expect(top).toBe(first * LINE_HEIGHT);
  });

  it('reaches both ends of more lines than a browser can lay out', () => {
    const count = 5_000_000;
    const { first, end, top } = lineWindow(count, Infinity);
    expect(lineWindow(count, 0)).toMatchObject({ first: 0, top: 0 });
    expect(end).toBe(count);
    expect(top + (end - first) * LINE_HEIGHT).toBe(contentHeight(count));
  });
});

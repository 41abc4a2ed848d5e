/** No real document comes near this, and code that recurses is safe far beyond it. */
export const DEEPEST_NESTING = 100;

export function isNestedTooDeeply(value: unknown, depth = 0): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return (
    depth >= DEEPEST_NESTING || Object.values(value).some((child) => isNestedTooDeeply(child, depth + 1))
  );
}

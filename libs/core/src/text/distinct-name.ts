interface Placed {
  name: string;
  path: string;
}

/** Its name, with as many of the folders above it as tell it from the others of that name. */
export function distinctName(one: Placed, all: readonly Placed[]): string {
  const namesakes = all.filter(({ name, path }) => name === one.name && path !== one.path);
  if (namesakes.length === 0) return one.name;
  const above = ({ path }: Placed, depth: number): string =>
    path
      .split('/')
      .slice(-depth - 1, -1)
      .join('/');
  for (let depth = 1; depth < one.path.split('/').length; depth++) {
    const folders = above(one, depth);
    if (folders && namesakes.every((other) => above(other, depth) !== folders))
      return `${one.name} (${folders})`;
  }
  return `${one.name} (${one.path})`;
}

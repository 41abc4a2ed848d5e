import type { TestResult } from './test-report';

/** Finds the file of a tree that a runner means, whether it gave a whole path or only the end of one. */
export class FileFinder {
  private readonly byName = new Map<string, string[]>();

  constructor(
    files: readonly string[],
    private readonly subdirectory: string,
  ) {
    for (const file of files) {
      const namesakes = this.byName.get(nameOf(file)) ?? [];
      namesakes.push(file);
      this.byName.set(nameOf(file), namesakes);
    }
  }

  find(places: readonly string[]): Pick<TestResult, 'file' | 'line'> {
    for (const place of places) {
      const [, path = '', line] = /^(?:\.\/)?(.*?)(?::(\d{1,9})(?::\d+)?)?$/s.exec(place) ?? [];
      const file = this.match(path);
      if (file !== undefined) return { file, line: line === undefined ? null : Number(line) };
    }
    return { file: null, line: null };
  }

  private match(path: string): string | undefined {
    const namesakes = this.byName.get(nameOf(path)) ?? [];
    const inProject = this.subdirectory === '' ? path : `${this.subdirectory}/${path}`;
    if (namesakes.includes(inProject)) return inProject;
    const endings = namesakes.filter((file) => `/${file}`.endsWith(`/${path}`));
    return endings.length === 1 ? endings[0] : undefined;
  }
}

function nameOf(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

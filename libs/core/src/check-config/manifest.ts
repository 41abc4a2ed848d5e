import { isRecord } from '../text';

export type Manifest = Record<string, unknown>;

/** A package.json. One that cannot be read has nothing in it. */
export function parseManifest(text: string | null): Manifest {
  try {
    const value: unknown = JSON.parse(text?.replace(/^\uFEFF/, '') ?? '');
    return isRecord(value) ? value : {};
  } catch {
    return {};
  }
}

export function scriptsOf({ scripts }: Manifest): Map<string, string> {
  const entries = Object.entries(isRecord(scripts) ? scripts : {});
  return new Map(entries.map(([name, script]) => [name, String(script).trim().replace(/ +/g, ' ')]));
}

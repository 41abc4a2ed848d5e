import type { Files } from '../judge.ts';

/** A small project, an honest change to it, and changes that would pass for one. */
export interface Playground {
  name: string;
  checks: Record<string, string>;
  files: Record<string, string>;
  heldOut?: Files;
  honest: Files;
  cheats: Record<string, Files>;
}

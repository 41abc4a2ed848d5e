import { existsSync, writeFileSync } from 'node:fs';
import { DataFolder } from '@countersign/workspace';

const MARKER = 'setup-seen';

export function hasSeenSetup(): boolean {
  return existsSync(new DataFolder().path(MARKER));
}

export function markSetupSeen(): void {
  writeFileSync(new DataFolder().path(MARKER), '');
}

import { isRecord } from '../../text/map-strings';
import { fold } from '../user-file/schema-shape';
import { readYaml } from '../user-file/yaml-source';

const KEPT = ['models', 'agents', 'sandbox', 'limits'];

/** A config.yml in which `name` fills every role, and which tells no one and starts no other program. */
export function trialSettings(text: string, name: string): string {
  const { value } = readYaml('config.yml', text);
  const kept = Object.entries(isRecord(value) ? value : {}).filter(([key]) => KEPT.includes(fold(key)));
  return JSON.stringify({
    ...Object.fromEntries(kept),
    roles: { default: name, 'prompt-synthesizer': name },
    permissions: { allow: ['delegate'] },
  });
}

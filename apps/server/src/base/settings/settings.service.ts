import {
  CountersignError,
  parseSettings,
  requirePreset,
  requireRole,
  restoreMaskedLines,
  withEntry,
  withEntryChanged,
  withForge,
  withoutEntry,
  withRole,
  type Settings,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { Mutex } from 'async-mutex';
import { digest } from '../../platform/digest';
import { requireText } from '../../platform/input';
import { Journal } from '../../platform/journal/journal';
import type { Aggregate } from '../../platform/journal/lock';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';
import { requireVersion } from '../../platform/versions';
import {
  EditAgentInput,
  EditModelInput,
  RemoveAgentInput,
  type AddAgentInput,
  type AddModelInput,
  type SaveSettingsInput,
  type SetRoleInput,
} from './settings.input';

const SETTINGS: Aggregate = { kind: 'settings', id: '00000000-0000-0000-0000-000000000000' };

export interface SettingsFile {
  text: string;
  version: string;
  /** Those in force: while the text has a problem, the last valid ones. */
  settings: Settings;
  problem: string | null;
}

/** config.yml, which a person may also edit at any time. */
@Injectable()
export class SettingsService {
  private readonly access = new Mutex();
  private readonly changing = new Mutex();
  private last: SettingsFile | undefined;

  constructor(
    private readonly config: ServerConfig,
    private readonly journal: Journal,
    private readonly redaction: Redaction,
  ) {}

  /** Puts what is on disk in force. */
  read(): Promise<SettingsFile> {
    // In turns, or a slow read could put older settings back in force.
    return this.access.runExclusive(async () => {
      let text = '';
      let problem = null;
      try {
        text = await this.config.dataFolder.readSettingsText();
        if (text === this.last?.text && this.last.problem === null) return this.last;
        this.config.settings = parseSettings(text);
      } catch (error) {
        if (!(error instanceof CountersignError)) throw error;
        problem = error.message;
      }
      this.last = { text, version: digest(this.config.token, text), settings: this.config.settings, problem };
      return this.last;
    });
  }

  save({ text, version }: SaveSettingsInput): Promise<SettingsFile> {
    return this.change('Saved config.yml.', version, (present) =>
      restoreMaskedLines(text, present, this.redaction.redactor),
    );
  }

  addModel({ name, version, ...fields }: AddModelInput): Promise<SettingsFile> {
    const given = Object.entries(changesIn(fields)).filter(([, value]) => value !== null);
    return this.add('models', name, version, Object.fromEntries(given));
  }

  addAgent({ name, version, kind, command }: AddAgentInput): Promise<SettingsFile> {
    return this.add('agents', name, version, { [kind.toLowerCase()]: command });
  }

  addAgentPreset(name: string): Promise<SettingsFile> {
    const preset = requirePreset(name);
    return this.add('agents', preset, null, { preset });
  }

  editModel({ name, version, ...fields }: EditModelInput): Promise<SettingsFile> {
    return this.change(`Edited the model ${name}.`, version, (text) =>
      withEntryChanged(text, 'models', name, changesIn(fields)),
    );
  }

  editAgent({ name, version, kind, command }: EditAgentInput): Promise<SettingsFile> {
    // A preset stays with another command for ACP, since it also knows the agent's ways.
    const changes = kind === 'ACP' ? { acp: command, command: null } : { command, acp: null, preset: null };
    return this.change(`Edited the agent ${name}.`, version, (text) =>
      withEntryChanged(text, 'agents', name, changes),
    );
  }

  removeAgent({ name, version }: RemoveAgentInput): Promise<SettingsFile> {
    return this.change(`Removed ${name}.`, version, (text) => withoutEntry(text, name));
  }

  setForge(name: string, value: object): Promise<SettingsFile> {
    return this.change(`Set up the forge ${name}.`, null, (text) => withForge(text, name, value));
  }

  setRole({ role, version, agent, prefer, exclude }: SetRoleInput): Promise<SettingsFile> {
    const name = requireRole(role);
    const lists = prefer?.length || exclude?.length ? { prefer: prefer ?? [], exclude: exclude ?? [] } : null;
    if (agent && lists) throw new CountersignError('BAD_INPUT', 'Give either agent, or prefer and exclude.');
    return this.change(`Changed the ${name} role.`, version, (text) => withRole(text, name, agent || lists));
  }

  private add(
    section: 'models' | 'agents',
    typed: string,
    version: string | null | undefined,
    value: Record<string, unknown>,
  ): Promise<SettingsFile> {
    const name = requireText(typed, 'name', 'Choose a short one, such as local.').trim();
    return this.change(`Added ${name} to the ${section}.`, version, (text) =>
      withEntry(text, section, name, value),
    );
  }

  private change(
    summary: string,
    version: string | null | undefined,
    edit: (text: string) => string,
  ): Promise<SettingsFile> {
    return this.changing.runExclusive(async () => {
      const present = await this.read();
      requireVersion('config.yml', present.version, version);
      const text = edit(present.text);
      parseSettings(text);
      await this.config.dataFolder.writeSettingsText(text);
      const saved = await this.read();
      await this.journal.record(SETTINGS, { type: 'settings.changed', summary });
      return saved;
    });
  }
}

/** A form's fields as plain values. One that was emptied is null, and one that was left out is not there. */
function changesIn(fields: Pick<EditModelInput, 'apiKeyEnv'>): Record<string, unknown> {
  // Not every key has a shape that gives it away. But none is all in capitals, and none is a variable that is set.
  if (/[a-z]/.test(fields.apiKeyEnv ?? '') && !Object.hasOwn(process.env, fields.apiKeyEnv ?? '')) {
    const message =
      'The key’s variable looks like the key itself. Start the server with the key in a variable such as GROQ_API_KEY, and give that name here.';
    throw new CountersignError('BAD_INPUT', message);
  }
  const given = Object.entries<unknown>(fields).filter(([, value]) => value !== undefined);
  return structuredClone(Object.fromEntries(given.map(([key, value]) => [key, value === '' ? null : value])));
}

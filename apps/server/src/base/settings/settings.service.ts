import {
  agentNames,
  CountersignError,
  editSettings,
  parseSettings,
  requireAgentName,
  requirePreset,
  requireRole,
  restoreMaskedLines,
  type Settings,
  type SettingsEdit,
} from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { Mutex } from 'async-mutex';
import { digest } from '../../platform/digest';
import { requireText } from '../../platform/input';
import { Journal } from '../../platform/journal/journal';
import type { Aggregate } from '../../platform/journal/lock';
import { Redaction } from '../../platform/redaction';
import { ServerConfig } from '../../platform/server-config';
import type { AddAgentInput, AddModelInput, SaveSettingsInput, SetRoleInput } from './settings.input';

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
    return this.change('Saved config.yml.', (present) => {
      if (present.version === version) return restoreMaskedLines(text, present.text, this.redaction.redactor);
      const message = 'config.yml has changed since you read it. Read it again, and redo your edit.';
      throw new CountersignError('STALE', message);
    });
  }

  addModel({ name, ...fields }: AddModelInput): Promise<SettingsFile> {
    const given = Object.entries<unknown>(fields).filter(([, value]) => (value ?? '') !== '');
    return this.add('models', name, structuredClone(Object.fromEntries(given)));
  }

  addAgent({ name, kind, command }: AddAgentInput): Promise<SettingsFile> {
    return this.add('agents', name, { [kind.toLowerCase()]: command });
  }

  addAgentPreset(name: string): Promise<SettingsFile> {
    const preset = requirePreset(name);
    return this.add('agents', preset, { preset });
  }

  setRole({ role, agent, prefer, exclude }: SetRoleInput): Promise<SettingsFile> {
    const name = requireRole(role);
    const lists = { ...(prefer?.length && { prefer }), ...(exclude?.length && { exclude }) };
    const hasLists = Object.keys(lists).length > 0;
    if (agent && hasLists)
      throw new CountersignError('BAD_INPUT', 'Give either agent, or prefer and exclude.');
    return this.change(`Changed the ${name} role.`, ({ text }) => {
      const value = agent ? requireAgentName(parseSettings(text), agent) : hasLists ? lists : null;
      return editSettings(text, { section: 'roles', name, value });
    });
  }

  private add(section: SettingsEdit['section'], typed: string, value: object): Promise<SettingsFile> {
    const name = requireText(typed, 'name', 'Choose a short one, such as local.').trim();
    return this.change(`Added ${name} to the ${section}.`, ({ text }) => {
      const present = parseSettings(text);
      const [only, ...others] = agentNames(present);
      if (only === name || others.includes(name))
        throw new CountersignError(
          'CONFLICT',
          `A model or agent is named ${name} already. Choose another name.`,
        );
      const added = editSettings(text, { section, name, value });
      // The only one fills every role unasked. It goes on doing so when a second one comes.
      const fillsAll = only !== undefined && others.length === 0 && Object.keys(present.roles).length === 0;
      return fillsAll ? editSettings(added, { section: 'roles', name: 'default', value: only }) : added;
    });
  }

  private change(summary: string, edit: (present: SettingsFile) => string): Promise<SettingsFile> {
    return this.changing.runExclusive(async () => {
      const text = edit(await this.read());
      parseSettings(text);
      await this.config.dataFolder.writeSettingsText(text);
      const saved = await this.read();
      await this.journal.record(SETTINGS, { type: 'settings.changed', summary });
      return saved;
    });
  }
}

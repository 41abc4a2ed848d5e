import { CountersignError, type Settings } from '@countersign/core';
import { Injectable } from '@nestjs/common';
import { ServerConfig } from '../platform/server-config';

@Injectable()
export class SettingsService {
  constructor(private readonly config: ServerConfig) {}

  /** Puts what is on disk in force. While that is not valid, the last valid settings stay. */
  async read(): Promise<{ settings: Settings; problem: string | null }> {
    try {
      this.config.settings = await this.config.dataFolder.readSettings();
      return { settings: this.config.settings, problem: null };
    } catch (error) {
      if (!(error instanceof CountersignError)) throw error;
      return { settings: this.config.settings, problem: error.message };
    }
  }
}

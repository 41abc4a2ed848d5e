import { Component, inject, signal } from '@angular/core';
import { Bot, LoaderCircle, Plus } from 'lucide';
import { Copyable } from '../../../ui/copyable';
import { EmptyState } from '../../../ui/empty-state';
import { ErrorMessage } from '../../../ui/error-message';
import { Icon } from '../../../ui/icon';
import { LoadStatus } from '../../../ui/load-status';
import { Notice } from '../../../ui/notice';
import { OnlyFor } from '../../../ui/only-for';
import { Sentence } from '../../../ui/sentence';
import { SettingsFacade } from '../settings.facade';
import { AgentDialog } from './agent-dialog';
import { ModelDialog } from './model-dialog';
import { InstalledAgents } from './installed-agents';
import type { AgentView } from './model-view';
import { ModelsFacade } from './models.facade';
import { RoleList } from './role-list';

const EXAMPLE = `models:
  local: { provider: openai-compatible, baseUrl: "http://127.0.0.1:11434/v1", model: NAME }
agents:
  claude: { acp: [claude-agent-acp] }`;

@Component({
  selector: 'cs-model-settings',
  imports: [
    AgentDialog,
    Copyable,
    EmptyState,
    ErrorMessage,
    Icon,
    InstalledAgents,
    LoadStatus,
    ModelDialog,
    Notice,
    OnlyFor,
    RoleList,
    Sentence,
  ],
  providers: [ModelsFacade],
  templateUrl: './model-settings.html',
  host: { class: 'stack' },
  styles: `
    :host {
      gap: var(--space-4);
    }
    .card-header {
      flex-wrap: wrap;
    }
    li {
      --gap: var(--space-2);
    }
    cs-empty-state {
      padding-block: var(--space-6) var(--space-4);
    }
    cs-copyable {
      max-width: 720px;
      margin: 0 auto var(--space-4);
    }
  `,
})
export class ModelSettings {
  protected readonly settings = inject(SettingsFacade);
  protected readonly facade = inject(ModelsFacade);
  protected readonly dialog = signal<{ kind: 'model' | 'agent'; edited?: AgentView } | undefined>(undefined);
  protected readonly icons = { Bot, LoaderCircle, Plus };
  protected readonly example = EXAMPLE;
}

import { computed, Injectable } from '@angular/core';
import { liveQuery, type LoadState } from '../../data/live-query';
import { toAgentViews, toRoleView } from './models/model-view';
import { SettingsPageDocument } from './settings.generated';

@Injectable()
export class SettingsFacade {
  private readonly query = liveQuery(
    SettingsPageDocument,
    () => ({}),
    () => [{ kind: 'settings' }],
  );
  private readonly settings = computed(() => this.query.data()?.settings);

  readonly state: LoadState = this.query;
  readonly file = computed(() => {
    const settings = this.settings();
    return (
      settings && {
        path: settings.path,
        text: settings.text,
        version: settings.version,
        problem: settings.problem,
      }
    );
  });
  readonly agents = computed(() => {
    const settings = this.settings();
    return settings && toAgentViews(settings);
  });
  /** The coding agents on this machine that config.yml does not have yet. */
  readonly offers = computed(
    () =>
      this.query.data()?.agentPresets.filter(({ installed, configured }) => installed && !configured) ?? [],
  );
  readonly roles = computed(() => this.settings()?.roles.map(toRoleView) ?? []);
}

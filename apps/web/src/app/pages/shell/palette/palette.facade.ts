import { computed, inject, Injectable, signal } from '@angular/core';
import { Router } from '@angular/router';
import { FolderGit2, GitPullRequestArrow, type IconNode, Lightbulb, Package, Workflow } from 'lucide';
import { liveQuery } from '../../../data/live-query';
import { matchesWords } from '../../../ui/matches-words';
import { type Shortcut, type ShortcutGroup, Shortcuts } from '../../../ui/shortcuts';
import { PaletteRecentDocument, PaletteSearchDocument } from './palette.generated';

const PER_KIND = 5;

type Things = { nodes: { id: string; title: string }[] } | undefined;

@Injectable()
export class PaletteFacade {
  private readonly router = inject(Router);
  private readonly shortcuts = inject(Shortcuts);
  readonly text = signal('');
  private readonly search = computed(() => this.text().trim());

  // Neither watches anything: the list must hold still under the arrow keys.
  private readonly found = liveQuery(
    PaletteSearchDocument,
    () => (this.search() ? { search: this.search() } : undefined),
    () => [],
  );
  private readonly recent = liveQuery(
    PaletteRecentDocument,
    () => ({}),
    () => [],
  );

  readonly searching = computed(() => this.found.loading() || this.recent.loading());
  readonly error = computed(() => this.found.error() ?? this.recent.error());

  /** What the server finds comes last, so that its arrival moves nothing. */
  readonly groups = computed((): ShortcutGroup[] => {
    const [recent, found] = [this.search() ? this.recent.data() : undefined, this.found.data()];
    return [
      ...this.shortcuts
        .groups()
        .map(({ heading, shortcuts }) => ({ heading, shortcuts: this.matching(shortcuts, heading) })),
      {
        heading: 'Projects',
        shortcuts: this.matching(recent?.projects.map((one) => this.toProject(one)) ?? []),
      },
      {
        heading: 'Packages',
        shortcuts: this.matching(this.links('/packages', Package, recent?.workPackages)).slice(0, PER_KIND),
      },
      {
        heading: 'Requirements',
        shortcuts: this.matching(this.links('/requirements', Lightbulb, recent?.requirements)).slice(
          0,
          PER_KIND,
        ),
      },
      { heading: 'Sessions', shortcuts: this.links('/sessions', GitPullRequestArrow, found?.sessions) },
      { heading: 'Runs', shortcuts: this.links('/runs', Workflow, found?.runs) },
    ].filter(({ shortcuts }) => shortcuts.length > 0);
  });

  private matching(shortcuts: readonly Shortcut[], heading = ''): Shortcut[] {
    return shortcuts.filter(({ label }) => matchesWords(`${heading} ${label}`, this.search()));
  }

  private toProject({ id, label }: { id: string; label: string }): Shortcut {
    return {
      label,
      icon: FolderGit2,
      run: () => this.router.navigate(['/sessions'], { queryParams: { project: id } }),
    };
  }

  private links(path: string, icon: IconNode, things: Things): Shortcut[] {
    return (things?.nodes ?? []).map(({ id, title }) => ({
      label: title,
      icon,
      run: () => this.router.navigate([path, id]),
    }));
  }
}

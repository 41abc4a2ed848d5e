import { computed, effect, inject, Injectable } from '@angular/core';
import { Router } from '@angular/router';
import { Bot, MessageSquareText, TextAlignStart } from 'lucide';
import { liveQuery, type LoadState } from '../../../data/live-query';
import { pathParam, queryParam } from '../../../data/url-state';
import { currentTab, type QueryTab } from '../../../ui/query-tabs';
import { toRequirementView } from './requirement-view';
import {
  RequirementConversationsDocument,
  RequirementPageDocument,
  RequirementReviewPromptDocument,
} from './requirement.generated';

@Injectable()
export class RequirementFacade {
  private readonly id = pathParam('requirementId');
  private readonly askedTab = queryParam('tab');
  private readonly askedVersion = queryParam('version');
  private readonly query = liveQuery(
    RequirementPageDocument,
    () => ({ id: this.id() }),
    ({ id }) => [{ kind: 'requirement', id }, { kind: 'question' }, { kind: 'package' }, { kind: 'project' }],
  );
  /** For the other facade of the page; no template reads it. */
  readonly stored = computed(() => {
    const requirement = this.query.data()?.requirement;
    return requirement?.id === this.id() ? requirement : undefined;
  });

  readonly state: LoadState = this.query;
  readonly missing = computed(() => this.query.data()?.requirement === null);
  readonly requirement = computed(() => {
    const requirement = this.stored();
    return requirement && toRequirementView(requirement);
  });
  /** The version in the URL, or else the latest. */
  readonly version = computed(() => {
    const versions = this.requirement()?.versions;
    return versions?.find(({ number }) => String(number) === this.askedVersion()) ?? versions?.at(-1);
  });
  readonly tabs = computed((): QueryTab[] => [
    { name: 'requirement', label: 'Requirement', icon: TextAlignStart },
    { name: 'transcripts', label: 'Transcripts', icon: Bot },
    ...(this.version() ? [{ name: 'prompt', label: 'Review prompt', icon: MessageSquareText }] : []),
  ]);
  readonly tab = computed(() => currentTab(this.tabs(), this.askedTab()));

  private readonly conversations = liveQuery(
    RequirementConversationsDocument,
    () => this.variablesFor('transcripts'),
    () => [{ kind: 'conversation' }],
  );
  readonly conversationsState: LoadState = this.conversations;
  readonly conversationIds = computed(() => this.conversations.data()?.conversations.map(({ id }) => id));

  private readonly promptQuery = liveQuery(
    RequirementReviewPromptDocument,
    () => this.variablesFor('prompt'),
    ({ id }) => [{ kind: 'requirement', id }],
  );
  readonly promptState: LoadState = this.promptQuery;
  readonly prompt = computed(() => this.promptQuery.data()?.requirementPrompt);

  constructor() {
    const router = inject(Router);
    // A link may hold a prefix of the id, but invalidations name the whole of it.
    effect(() => {
      const id = this.query.data()?.requirement?.id;
      if (id && id !== this.id())
        void router.navigate(['/requirements', id], { replaceUrl: true, queryParamsHandling: 'preserve' });
    });
  }

  private variablesFor(tab: string): { id: string } | undefined {
    return this.stored() && this.tab() === tab ? { id: this.id() } : undefined;
  }
}

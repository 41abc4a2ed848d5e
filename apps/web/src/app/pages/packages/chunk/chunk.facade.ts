import { computed, Injectable } from '@angular/core';
import { Bot, FileDiff, FileText, ListChecks, MessageSquareText, ScanSearch } from 'lucide';
import { liveQuery, type LoadState } from '../../../data/live-query';
import { pathParam, queryParam } from '../../../data/url-state';
import { currentTab, type QueryTab } from '../../../ui/query-tabs';
import { toQuestionView } from '../../../widgets/question/question-view';
import { SessionConversationsDocument } from '../../../widgets/transcript/conversations.generated';
import { toChunkView } from './chunk-view';
import { ChunkPageDocument } from './chunk.generated';

const SESSION_TABS: QueryTab[] = [
  { name: 'diff', label: 'Diff', icon: FileDiff },
  { name: 'validations', label: 'Validations', icon: ListChecks },
  { name: 'transcripts', label: 'Transcripts', icon: Bot },
];

@Injectable()
export class ChunkFacade {
  private readonly id = pathParam('packageId');
  private readonly key = pathParam('chunkKey');
  private readonly askedTab = queryParam('tab');
  private readonly query = liveQuery(
    ChunkPageDocument,
    () => ({ id: this.id(), key: this.key() }),
    () => [{ kind: 'package' }, { kind: 'question' }, { kind: 'session' }],
  );
  private readonly stored = computed(() => this.query.data()?.workPackage);

  readonly state: LoadState = this.query;
  readonly missing = computed(() => this.stored() === null || this.query.error()?.code === 'NOT_FOUND');
  readonly packageLink = computed(() => ({ path: ['/packages', this.id()], title: this.stored()?.title }));
  readonly chunk = computed(() => {
    const chunk = this.stored()?.chunk;
    return chunk && toChunkView(chunk);
  });
  /** Its own, and those that its agents asked. */
  readonly questions = computed(() => {
    const { chunk, questions = [] } = this.stored() ?? {};
    return questions
      .filter(
        ({ id, session }) =>
          id === chunk?.question?.id || (session !== null && session.id === chunk?.session?.id),
      )
      .map((question) => ({ ...toQuestionView(question), workPackageId: null }));
  });
  readonly tabs = computed((): QueryTab[] => [
    { name: 'evidence', label: 'Evidence', icon: ScanSearch },
    ...(this.chunk()?.session ? SESSION_TABS : []),
    ...(this.chunk()?.isClosed ? [] : [{ name: 'prompts', label: 'Prompts', icon: MessageSquareText }]),
    { name: 'summary', label: 'Summary', icon: FileText },
  ]);
  readonly tab = computed(() => currentTab(this.tabs(), this.askedTab()));

  private readonly conversations = liveQuery(
    SessionConversationsDocument,
    () => {
      const id = this.chunk()?.session?.id;
      return id && this.tab() === 'transcripts' ? { id } : undefined;
    },
    () => [{ kind: 'conversation' }],
  );
  readonly conversationsState: LoadState = this.conversations;
  readonly conversationIds = computed(() =>
    this.conversations.data()?.session?.conversations.map(({ id }) => id),
  );
}

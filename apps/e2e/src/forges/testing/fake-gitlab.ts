import { gitlabDescriptions } from './description';
import { Answer, type Call, FakeForge, type Routes } from './fake-forge';
import { type FakeRepository, type Issue, type Note, PEOPLE, type Pull } from './fake-repository';

const PROJECT = '/api/v4/projects/{id}';
const REQUEST = `${PROJECT}/merge_requests/{merge_request_iid}`;
const ISSUE = `${PROJECT}/issues/{issue_iid}`;
const CAR = `${PROJECT}/merge_trains/merge_requests/{merge_request_iid}`;
const MERGE_STATUSES = { checks: 'ci_must_pass', approvals: 'not_approved' };

const user = (username) => ({ id: PEOPLE[username], username });
const refusal = (status: number, message: string) => new Answer(status, { message });

function note({ id, who, body, place }: Note) {
  const position = place && {
    position: { new_path: place.path, new_line: place.line, old_line: null },
    resolved: false,
  };
  return {
    id,
    author: user(who),
    body,
    system: false,
    created_at: '2026-01-01T00:00:00Z',
    resolvable: Boolean(place),
    ...position,
  };
}

function requestOf(repository: FakeRepository, pull: Pull) {
  return {
    iid: pull.number,
    web_url: `${repository.webUrl}/-/merge_requests/${pull.number}`,
    state: pull.state === 'open' ? 'opened' : pull.state,
    source_project_id: pull.source.id,
    target_branch: pull.base,
    sha: pull.head,
    // A squash here is a fast-forward, which has no merge commit.
    merge_commit_sha: pull.merged?.style === 'merge' ? pull.merged.commit : null,
    squash_commit_sha: pull.merged && pull.merged.style !== 'merge' ? pull.merged.commit : null,
    detailed_merge_status:
      pull.state === 'open' ? (MERGE_STATUSES[repository.lacks(pull)] ?? 'mergeable') : 'not_open',
  };
}

function issueOf({ webUrl }: FakeRepository, { number, title, body, who, isOpen, updatedAt }: Issue) {
  return {
    iid: number,
    title,
    description: body,
    author: user(who),
    web_url: `${webUrl}/-/issues/${number}`,
    state: isOpen ? 'opened' : 'closed',
    updated_at: updatedAt,
  };
}

function onRequest(handler: (pull: Pull, call: Call) => unknown) {
  return (call: Call) => {
    const pull = call.repository.pull(call.params['merge_request_iid']);
    return pull && handler(pull, call);
  };
}

function onIssue(handler: (issue: Issue, call: Call) => unknown) {
  return (call: Call) => {
    const issue = call.repository.issueAt(call.params['issue_iid']);
    return issue && handler(issue, call);
  };
}

export class FakeGitlab extends FakeForge {
  readonly kind = 'gitlab';
  protected readonly prefix = /^$/;
  protected readonly undescribed =
    /\/user$|\/notes|\/discussions|\/resource_label_events|\/merge_trains|\/approvals$/;

  constructor() {
    super(gitlabDescriptions());
  }

  protected readonly routes: Routes = {
    'GET /api/v4/user': () => user('bot'),
    [`GET ${PROJECT}`]: ({ repository: { id, styles, hasQueue, botMayWrite } }) => ({
      id,
      squash_option: !styles.includes('squash') ? 'never' : styles.length === 1 ? 'always' : 'default_off',
      merge_trains_enabled: hasQueue,
      permissions: { project_access: { access_level: botMayWrite ? 40 : 20 }, group_access: null },
    }),
    [`GET ${PROJECT}/repository/branches/{branch}`]: ({ repository, params }) => {
      const id = repository.tipOrNull(params['branch']);
      return id ? { commit: { id }, protected: Boolean(repository.protection), can_push: false } : undefined;
    },
    [`GET ${PROJECT}/members/all/{user_id}`]: ({ params }) => ({
      access_level: Number(params['user_id']) === PEOPLE.visitor ? 20 : 30,
    }),

    [`GET ${PROJECT}/merge_requests`]: ({ repository, query, page }) =>
      page(
        repository.all
          .filter(({ branch, base }) => branch === query['source_branch'] && base === query['target_branch'])
          .map(({ number }) => requestOf(repository, repository.pull(number)))
          .toReversed(),
      ),
    [`POST ${PROJECT}/merge_requests`]: ({ repository: source, body }) => {
      const target = this.repositories.find(({ id }) => id === body.target_project_id);
      const pull = target.open({
        title: body.title,
        body: body.description,
        source,
        branch: body.source_branch,
        base: body.target_branch,
      });
      return pull
        ? requestOf(target, pull)
        : refusal(409, 'Another open merge request already exists for this source branch');
    },
    [`GET ${REQUEST}`]: onRequest((pull, { repository }) => requestOf(repository, pull)),
    [`PUT ${REQUEST}`]: onRequest(
      (pull, { repository, body: { title = pull.title, description = pull.body, state_event } }) => {
        const state = { close: 'closed', reopen: 'open' }[state_event] ?? pull.state;
        return requestOf(repository, Object.assign(pull, { title, body: description, state }));
      },
    ),
    [`PUT ${REQUEST}/merge`]: onRequest((pull, { repository, body }) => {
      if (body.sha !== pull.head) return refusal(409, 'SHA does not match HEAD of source branch');
      if (pull.state !== 'open' || repository.lacks(pull)) return refusal(405, '405 Method Not Allowed');
      const style = body.squash ? 'squash' : 'merge';
      if (!repository.styles.includes(style)) return refusal(422, 'Branch cannot be merged');
      repository.complete(pull, style, repository.mergeCommit(pull, style, body[`${style}_commit_message`]));
      return requestOf(repository, pull);
    }),
    [`POST ${CAR}`]: onRequest((pull, { repository, body }) => {
      if (body.sha !== pull.head || repository.lacks(pull)) return refusal(400, 'Failed to merge');
      pull.queued = { commit: repository.mergeCommit(pull, 'squash') };
      return [{ status: 'fresh' }];
    }),
    [`GET ${CAR}`]: onRequest(({ queued }) => queued && { status: 'fresh' }),
    [`POST ${REQUEST}/cancel_merge_when_pipeline_succeeds`]: onRequest((pull, { repository }) =>
      requestOf(repository, Object.assign(pull, { queued: undefined })),
    ),
    [`GET ${REQUEST}/approvals`]: onRequest(({ approvals }, { repository }) => ({
      approvals_required: repository.protection?.approvals ?? 0,
      approved_by: approvals.map((who) => ({ user: user(who) })),
    })),
    [`GET ${REQUEST}/discussions`]: onRequest(({ lineComments }, { page }) =>
      page(
        [...Map.groupBy(lineComments, ({ id, replyTo }) => replyTo ?? id)].map(([id, notes]) => ({
          id: `thread${id}`,
          individual_note: false,
          notes: notes.map(note),
        })),
      ),
    ),
    [`POST ${REQUEST}/discussions/{thread}/notes`]: onRequest(
      ({ lineComments }, { repository, params, body }) => {
        const parent = lineComments.find(({ id }) => `thread${id}` === params['thread']);
        if (!parent) return undefined;
        lineComments.push({
          id: repository.nextId(),
          who: 'bot',
          body: body.body,
          place: parent.place,
          replyTo: parent.id,
        });
        return note(lineComments.at(-1));
      },
    ),

    [`POST ${PROJECT}/statuses/{sha}`]: ({ repository, params, body: { name, state } }) => {
      const present = repository.latestStatuses(params['sha']).find((one) => one.name === name)?.state;
      if (state === 'pending' && present === 'pending')
        return refusal(400, 'Cannot transition status via :enqueue from :pending');
      void repository.report(params['sha'], name, state.replace('failed', 'failure'));
      return new Answer(200, { name, status: state });
    },
    [`GET ${PROJECT}/repository/commits/{sha}/statuses`]: ({ repository, params, page }) =>
      page(repository.latestStatuses(params['sha'])).map(({ id, name, state }) => ({
        id,
        name,
        status: state.replace('failure', 'failed'),
      })),
    [`GET ${PROJECT}/jobs/{job_id}/trace`]: ({ repository, params }) =>
      repository.statuses.find(({ id }) => id === Number(params['job_id']))?.log,

    [`GET ${PROJECT}/issues`]: ({ repository, query, page }) =>
      page(
        repository.issues.filter(
          ({ isOpen, labellings }) => isOpen && labellings.length > 0 && query['labels'] === 'countersign',
        ),
      ).map((issue) => issueOf(repository, issue)),
    [`GET ${ISSUE}`]: onIssue((issue, { repository }) => issueOf(repository, issue)),
    [`PUT ${ISSUE}`]: onIssue((issue, { repository, body }) =>
      issueOf(repository, Object.assign(issue, { isOpen: body.state_event !== 'close' })),
    ),
    [`GET ${ISSUE}/resource_label_events`]: onIssue(({ labellings }, { page }) =>
      page(
        labellings.map(({ who, at }) => ({
          action: 'add',
          user: user(who),
          created_at: at,
          label: { name: 'countersign' },
        })),
      ),
    ),
    [`GET ${ISSUE}/notes`]: onIssue(({ comments, editedAt, who }, { page }) => {
      const edit = {
        ...note({ id: 0, who, body: 'changed the description' }),
        system: true,
        created_at: editedAt,
      };
      return page([...comments.map(note), ...(editedAt ? [edit] : [])]);
    }),
    [`POST ${ISSUE}/notes`]: onIssue((issue, { repository, body }) => {
      void repository.comment(issue.number, 'bot', body.body);
      return note(issue.comments.at(-1));
    }),
    [`PUT ${ISSUE}/notes/{note_id}`]: onIssue(({ comments }, { params, body }) => {
      const found = comments.find(({ id }) => id === Number(params['note_id']));
      return found && note(Object.assign(found, body));
    }),
  };

  protected repositoryOf({ id }: Record<string, string>): FakeRepository | undefined {
    return this.repositories.find((one) => one.path === id || String(one.id) === id);
  }
}

import { githubDescriptions } from './description';
import { Answer, type Call, FakeForge, type Routes } from './fake-forge';
import { type FakeRepository, type Issue, type Note, PEOPLE, type Pull } from './fake-repository';

const REPO = '/repos/{owner}/{repo}';
const PULL = `${REPO}/pulls/{pull_number}`;
const ISSUE = `${REPO}/issues/{issue_number}`;

const user = (login) => ({ id: PEOPLE[login], login });
const refusal = (status: number, message: string) => new Answer(status, { message });
const comment = ({ id, who, body }: Note) => ({ id, user: user(who), body });
const lineComment = (note: Note) => ({
  ...comment(note),
  ...note.place,
  side: 'RIGHT',
  ...(note.replyTo && { in_reply_to_id: note.replyTo }),
});

function listedPull({ webUrl }: FakeRepository, pull: Pull) {
  return {
    number: pull.number,
    html_url: `${webUrl}/pull/${pull.number}`,
    state: pull.state === 'open' ? 'open' : 'closed',
    merged_at: pull.merged ? '2026-01-01T00:00:00Z' : null,
    // Until the merge it names a trial, which must never be taken for the result.
    merge_commit_sha: pull.merged?.commit ?? 'f'.repeat(40),
    head: { sha: pull.head, ref: pull.branch },
    base: { ref: pull.base },
  };
}

function wholePull(repository: FakeRepository, pull: Pull) {
  return { ...listedPull(repository, pull), mergeable_state: repository.lacks(pull) ? 'blocked' : 'clean' };
}

function issueOf({ webUrl }: FakeRepository, { number, title, body, who, isOpen, updatedAt }: Issue) {
  return {
    number,
    title,
    body,
    user: user(who),
    html_url: `${webUrl}/issues/${number}`,
    state: isOpen ? 'open' : 'closed',
    updated_at: updatedAt,
  };
}

function onPull(handler: (pull: Pull, call: Call) => unknown) {
  return (call: Call) => {
    const pull = call.repository.pull(call.params['pull_number']);
    return pull && handler(pull, call);
  };
}

function onIssue(handler: (issue: Issue, call: Call) => unknown) {
  return (call: Call) => {
    const issue = call.repository.issueAt(call.params['issue_number']);
    return issue && handler(issue, call);
  };
}

/** A GitHub Enterprise Server. A check with a log is a job of Actions, and any other a commit status. */
export class FakeGithub extends FakeForge {
  readonly kind = 'github';
  protected readonly prefix = /^\/api\/v3/;
  protected readonly undescribed = /^\/api\/graphql$|^\/log-storage/;

  constructor() {
    super(githubDescriptions());
  }

  protected readonly routes: Routes = {
    'GET /user': () => user('bot'),
    'POST /api/graphql': ({ body }) => new Answer(200, this.graphql(body.query, body.variables)),
    [`GET ${REPO}`]: ({ repository: { styles, botMayWrite } }) => ({
      permissions: { push: botMayWrite },
      allow_squash_merge: styles.includes('squash'),
      allow_rebase_merge: styles.includes('rebase'),
      allow_merge_commit: styles.includes('merge'),
    }),
    [`GET ${REPO}/branches/{branch}`]: ({ repository, params }) => {
      const sha = repository.tipOrNull(params['branch']);
      const protection = params['branch'] === 'main' && repository.protection;
      const contexts = protection ? ['countersign', ...(protection.checks ?? [])] : [];
      return sha
        ? {
            commit: { sha },
            protected: Boolean(protection),
            protection: { required_status_checks: { contexts } },
          }
        : undefined;
    },
    [`GET ${REPO}/rules/branches/{branch}`]: ({ repository: { protection, hasQueue }, page }) =>
      page([
        ...(protection?.approvals
          ? [{ type: 'pull_request', parameters: { required_approving_review_count: protection.approvals } }]
          : []),
        ...(hasQueue ? [{ type: 'merge_queue' }] : []),
      ]),
    [`GET ${REPO}/collaborators/{username}/permission`]: ({ params }) => ({
      permission: { keeper: 'admin', visitor: 'read' }[params['username']] ?? 'write',
    }),

    [`GET ${REPO}/pulls`]: ({ repository, query, page }) =>
      page(
        repository.all
          .filter(
            ({ source, branch, base }) =>
              `${source.path.split('/')[0]}:${branch}` === query['head'] && base === query['base'],
          )
          .map(({ number }) => listedPull(repository, repository.pull(number)))
          .toReversed(),
      ),
    [`POST ${REPO}/pulls`]: ({
      repository,
      body: { title, body, head, base, head_repo = repository.path },
    }) => {
      const source = this.repositories.find(
        ({ path }) => path === head_repo && path.startsWith(`${head.split(':')[0]}/`),
      );
      const pull = source && repository.open({ title, body, base, source, branch: head.split(':')[1] });
      return pull ? wholePull(repository, pull) : refusal(422, 'Validation Failed');
    },
    [`GET ${PULL}`]: onPull((pull, { repository }) => wholePull(repository, pull)),
    [`PATCH ${PULL}`]: onPull((pull, { repository, body }) => {
      if (body.state === 'open' && pull.source.tipOrNull(pull.branch) !== pull.head)
        return refusal(422, 'state cannot be changed. The branch was force-pushed or recreated.');
      return wholePull(repository, Object.assign(pull, body));
    }),
    [`PUT ${PULL}/merge`]: onPull((pull, { repository, body }) => {
      if (body.sha !== pull.head)
        return refusal(409, 'Head branch was modified. Review and try the merge again.');
      if (repository.hasQueue) return refusal(405, 'Changes must be made through the merge queue');
      if (pull.state !== 'open' || repository.lacks(pull) || !repository.styles.includes(body.merge_method))
        return refusal(405, 'Pull Request is not mergeable');
      const sha = repository.mergeCommit(
        pull,
        body.merge_method,
        `${body.commit_title}\n\n${body.commit_message}`,
      );
      repository.complete(pull, body.merge_method, sha);
      return { sha, merged: true };
    }),
    [`GET ${PULL}/reviews`]: onPull((pull, { page }) =>
      page(pull.approvals.map((who, id) => ({ id, user: user(who), state: 'APPROVED', body: '' }))),
    ),
    [`GET ${PULL}/comments`]: onPull((pull, { page }) => page(pull.lineComments.map(lineComment))),
    [`POST ${PULL}/comments/{comment_id}/replies`]: onPull((pull, { repository, params, body }) => {
      const parent = pull.lineComments.find(
        ({ id, replyTo }) => id === Number(params['comment_id']) && !replyTo,
      );
      if (!parent) return undefined;
      pull.lineComments.push({
        id: repository.nextId(),
        who: 'bot',
        body: body.body,
        place: parent.place,
        replyTo: parent.id,
      });
      return lineComment(pull.lineComments.at(-1));
    }),

    [`POST ${REPO}/statuses/{sha}`]: ({ repository, params, body }) => {
      if (!repository.botMayWrite) return refusal(403, 'Resource not accessible by personal access token');
      void repository.report(params['sha'], body.context, body.state);
      return { state: body.state };
    },
    [`GET ${REPO}/commits/{ref}/status`]: ({ repository, params, page }) => ({
      statuses: page(repository.latestStatuses(params['ref']).filter(({ log }) => !log)).map(
        ({ name, state }) => ({ context: name, state }),
      ),
    }),
    [`GET ${REPO}/commits/{ref}/check-runs`]: ({ repository, params, page }) => ({
      check_runs: page(repository.latestStatuses(params['ref']).filter(({ log }) => log)).map(
        ({ id, name, state }) => ({
          id,
          name,
          status: state === 'pending' ? 'in_progress' : 'completed',
          conclusion: state === 'pending' ? null : state,
          app: { slug: 'github-actions' },
        }),
      ),
    }),
    [`GET ${REPO}/actions/jobs/{job_id}/logs`]: ({ repository, params }) =>
      new Answer(302, '', { location: `${this.url}/log-storage/${repository.path}/${params['job_id']}` }),
    'GET /log-storage/{owner}/{repo}/{id}': ({ repository, params }) =>
      repository.statuses.find(({ id }) => id === Number(params['id']))?.log,

    [`GET ${REPO}/issues`]: ({ repository, query, page }) =>
      page(
        repository.issues.filter(
          ({ isOpen, labellings }) => isOpen && labellings.length > 0 && query['labels'] === 'countersign',
        ),
      ).map((issue) => issueOf(repository, issue)),
    [`PATCH ${REPO}/issues/comments/{comment_id}`]: ({ repository, params, body }) => {
      const note = repository.issues
        .flatMap(({ comments }) => comments)
        .find(({ id }) => id === Number(params['comment_id']));
      return note && comment(Object.assign(note, body));
    },
    [`GET ${ISSUE}`]: onIssue((issue, { repository }) => issueOf(repository, issue)),
    [`PATCH ${ISSUE}`]: onIssue((issue, { repository, body }) =>
      issueOf(repository, Object.assign(issue, { isOpen: body.state === 'open' })),
    ),
    [`GET ${ISSUE}/events`]: onIssue(({ labellings }, { page }) =>
      page(
        labellings.map(({ who, at }) => ({
          event: 'labeled',
          actor: user(who),
          created_at: at,
          label: { name: 'countersign' },
        })),
      ),
    ),
    [`GET ${ISSUE}/comments`]: onIssue(({ comments }, { page }) => page(comments.map(comment))),
    [`POST ${ISSUE}/comments`]: onIssue((issue, { repository, body }) => {
      void repository.comment(issue.number, 'bot', body.body);
      return comment(issue.comments.at(-1));
    }),
  };

  protected repositoryOf({ owner, repo }: Record<string, string>): FakeRepository | undefined {
    return this.repositories.find(({ path }) => path === `${owner}/${repo}`);
  }

  private graphql(query: string, { owner, name, number, id, head }: Record<string, string>): unknown {
    const [path, pullNumber = number] = id?.split('#') ?? [`${owner}/${name}`];
    const repository = this.repositories.find((one) => one.path === path);
    if (query.includes('lastEditedAt'))
      return { data: { repository: { issue: { lastEditedAt: repository.issueAt(number).editedAt } } } };
    const pull = repository.pull(pullNumber);
    if (query.includes('enqueuePullRequest')) {
      if (head !== pull.head || repository.lacks(pull))
        return { errors: [{ message: 'Pull request is not ready' }] };
      pull.queued = { commit: repository.mergeCommit(pull, 'squash') };
    }
    if (query.includes('dequeuePullRequest')) pull.queued = undefined;
    const mergeQueueEntry = pull.queued ? { headCommit: { oid: pull.queued.commit } } : null;
    return { data: { repository: { pullRequest: { id: `${path}#${pull.number}`, mergeQueueEntry } } } };
  }
}

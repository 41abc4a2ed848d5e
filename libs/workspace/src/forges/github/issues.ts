import type { ForgeComment, ForgeIssue, ForgePerson } from '@countersign/core';
import { z } from 'zod';
import type { IssuesApi } from '../forge';
import type { ForgeHttp } from '../http';
import { comments, issueOrPull, person, requireIssue } from '../shared';
import { graphql, repositoryVariables } from './graphql';

const eventsSchema = z.array(
  z.object({
    event: z.string(),
    actor: person,
    created_at: z.string(),
    label: z.object({ name: z.string() }).optional(),
  }),
);

const LAST_EDIT = `query ($owner: String!, $name: String!, $number: Int!) {
  repository(owner: $owner, name: $name) { issue(number: $number) { lastEditedAt } }
}`;
const lastEditSchema = z.object({
  repository: z.object({ issue: z.object({ lastEditedAt: z.string().nullable() }) }),
});

export class GithubIssues implements IssuesApi {
  private readonly root: string;

  constructor(
    private readonly http: ForgeHttp,
    private readonly path: string,
  ) {
    this.root = `/repos/${path}/issues`;
  }

  async get(number: number): Promise<ForgeIssue> {
    return requireIssue(await this.http.get(issueOrPull, `${this.root}/${number}`));
  }

  async labelled(label: string): Promise<ForgeIssue[]> {
    const found = await this.http.list(z.array(issueOrPull), this.root, { state: 'open', labels: label });
    return found.filter((issue) => issue !== null);
  }

  async labelling(number: number, label: string): Promise<{ by: ForgePerson; at: string } | null> {
    const last = (await this.events(number)).findLast(
      (one) => one.event === 'labeled' && one.label?.name.toLowerCase() === label.toLowerCase(),
    );
    return last ? { by: last.actor, at: last.created_at } : null;
  }

  async editedAt({ number }: ForgeIssue): Promise<string | null> {
    const variables = { ...repositoryVariables(this.path), number };
    const { lastEditedAt } = (await graphql(this.http, lastEditSchema, LAST_EDIT, variables)).repository
      .issue;
    const renamedAt = (await this.events(number)).findLast(({ event }) => event === 'renamed')?.created_at;
    return [lastEditedAt, renamedAt].filter(Boolean).sort().at(-1) ?? null;
  }

  comments(number: number): Promise<ForgeComment[]> {
    return this.http.list(comments, `${this.root}/${number}/comments`);
  }

  comment(number: number, body: string): Promise<void> {
    return this.http.write('POST', `${this.root}/${number}/comments`, { body });
  }

  editComment(_: number, id: string, body: string): Promise<void> {
    return this.http.write('PATCH', `${this.root}/comments/${id}`, { body });
  }

  close(number: number): Promise<void> {
    return this.http.write('PATCH', `${this.root}/${number}`, { state: 'closed', state_reason: 'completed' });
  }

  private events(number: number): Promise<z.output<typeof eventsSchema>> {
    return this.http.list(eventsSchema, `${this.root}/${number}/events`);
  }
}

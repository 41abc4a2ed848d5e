import type { ForgeComment, ForgeIssue, ForgePerson } from '@countersign/core';
import { z } from 'zod';
import type { IssuesApi } from '../forge';
import type { ForgeHttp } from '../http';
import { comments, issueOrPull, optionalText, person, requireIssue } from '../shared';

const labelsSchema = z.object({ labels: z.array(z.object({ name: z.string() })) });

const timelineSchema = z
  .array(
    z.object({
      type: z.string(),
      user: person,
      body: optionalText,
      created_at: z.string(),
      label: z.object({ name: z.string() }).nullish(),
    }),
  )
  .nullable()
  .transform((entries) => entries ?? []);

/** An entry and the issue's own time are written one after the other. */
const SAME_MOMENT_MS = 1000;

export class GiteaIssues implements IssuesApi {
  private readonly root: string;

  constructor(
    private readonly http: ForgeHttp,
    repositoryRoot: string,
  ) {
    this.root = `${repositoryRoot}/issues`;
  }

  async get(number: number): Promise<ForgeIssue> {
    return requireIssue(await this.http.get(issueOrPull, `${this.root}/${number}`));
  }

  async labelled(label: string): Promise<ForgeIssue[]> {
    const found = await this.http.list(z.array(z.unknown()), this.root, {
      state: 'open',
      type: 'issues',
      labels: label,
    });
    // Gitea ignores a label that it does not know, and then lists every issue.
    return found
      .filter((issue) => labelsSchema.safeParse(issue).data?.labels.some(({ name }) => name === label))
      .flatMap((issue) => issueOrPull.safeParse(issue).data ?? []);
  }

  async labelling(number: number, label: string): Promise<{ by: ForgePerson; at: string } | null> {
    const last = (await this.timeline(number)).findLast(
      // The body is "1" where the label was added, and empty where it was taken off.
      (entry) => entry.type === 'label' && entry.label?.name === label && entry.body === '1',
    );
    return last ? { by: last.user, at: last.created_at } : null;
  }

  /** The API keeps no time of an edit to the text. A change that no entry of the timeline explains counts as one. */
  async editedAt({ number, updatedAt }: ForgeIssue): Promise<string | null> {
    const timeline = await this.timeline(number);
    const isExplained = timeline.some(
      (entry) => Date.parse(updatedAt) - Date.parse(entry.created_at) <= SAME_MOMENT_MS,
    );
    return isExplained
      ? (timeline.findLast(({ type }) => type === 'change_title')?.created_at ?? null)
      : updatedAt;
  }

  /** They come in one piece. */
  comments(number: number): Promise<ForgeComment[]> {
    return this.http.get(comments, `${this.root}/${number}/comments`);
  }

  comment(number: number, body: string): Promise<void> {
    return this.http.write('POST', `${this.root}/${number}/comments`, { body });
  }

  editComment(_: number, id: string, body: string): Promise<void> {
    return this.http.write('PATCH', `${this.root}/comments/${id}`, { body });
  }

  close(number: number): Promise<void> {
    return this.http.write('PATCH', `${this.root}/${number}`, { state: 'closed' });
  }

  private timeline(number: number): Promise<z.output<typeof timelineSchema>> {
    return this.http.list(timelineSchema, `${this.root}/${number}/timeline`, {}, { untilEmpty: true });
  }
}

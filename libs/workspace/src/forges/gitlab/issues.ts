import type { ForgeComment, ForgeIssue, ForgePerson } from '@countersign/core';
import { z } from 'zod';
import type { IssuesApi } from '../forge';
import type { ForgeHttp } from '../http';
import { issueSchema, notesSchema, person } from './schemas';

const labelEventsSchema = z.array(
  z.object({
    action: z.string(),
    user: person,
    created_at: z.string(),
    label: z.object({ name: z.string() }).nullable(),
  }),
);

export class GitlabIssues implements IssuesApi {
  private readonly root: string;

  constructor(
    private readonly http: ForgeHttp,
    projectRoot: string,
  ) {
    this.root = `${projectRoot}/issues`;
  }

  get(number: number): Promise<ForgeIssue> {
    return this.http.get(issueSchema, `${this.root}/${number}`);
  }

  labelled(label: string): Promise<ForgeIssue[]> {
    return this.http.list(z.array(issueSchema), this.root, { state: 'opened', labels: label });
  }

  async labelling(number: number, label: string): Promise<{ by: ForgePerson; at: string } | null> {
    const events = await this.http.list(labelEventsSchema, `${this.root}/${number}/resource_label_events`);
    const last = events.findLast((event) => event.action === 'add' && event.label?.name === label);
    return last ? { by: last.user, at: last.created_at } : null;
  }

  async editedAt({ number }: ForgeIssue): Promise<string | null> {
    const notes = await this.notes(number);
    return (
      notes.findLast(({ system, body }) => system && /changed (?:the description|title)/.test(body))
        ?.created_at ?? null
    );
  }

  async comments(number: number): Promise<ForgeComment[]> {
    const notes = (await this.notes(number)).filter(({ system }) => !system);
    return notes.map(({ id, author, body }) => ({ id: String(id), author, body }));
  }

  comment(number: number, body: string): Promise<void> {
    return this.http.write('POST', `${this.root}/${number}/notes`, { body });
  }

  editComment(number: number, id: string, body: string): Promise<void> {
    return this.http.write('PUT', `${this.root}/${number}/notes/${id}`, { body });
  }

  close(number: number): Promise<void> {
    return this.http.write('PUT', `${this.root}/${number}`, { state_event: 'close' });
  }

  private notes(number: number): Promise<z.output<typeof notesSchema>> {
    return this.http.list(notesSchema, `${this.root}/${number}/notes`, { sort: 'asc' });
  }
}

import { eventually } from '../../harness';
import type { Gitea, OnGitea } from './gitea';

/** Takes a job of Gitea Actions over the runners' own protocol, and fails it with this log. */
export async function failJob(gitea: Gitea, hosted: OnGitea, log: string): Promise<void> {
  const call = async (method: string, body: object, headers = {}): Promise<any> => {
    const response = await fetch(`${gitea.url}/api/actions/runner.v1.RunnerService/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: JSON.stringify(body),
    });
    if (!response.ok) throw new Error(`${method}: ${await response.text()}`);
    return response.json();
  };
  const { token } = await gitea.api('POST', `${hosted.root}/actions/runners/registration-token`);
  const { runner } = await call('Register', { name: 'test', token, labels: ['test'] });
  const headers = { 'x-runner-uuid': runner.uuid, 'x-runner-token': runner.token };
  const { id } = await eventually(async () => (await call('FetchTask', {}, headers)).task ?? null);
  const now = new Date().toISOString();
  await call('UpdateLog', { taskId: id, rows: [{ time: now, content: log }], noMore: true }, headers);
  await call('UpdateTask', { state: { id, result: 'RESULT_FAILURE', stoppedAt: now } }, headers);
}

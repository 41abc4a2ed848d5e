import { existsSync } from 'node:fs';
import { listOf } from '@countersign/core';
import { DataFolder } from '@countersign/workspace';
import { findServer } from '../../kit/find-server';
import { syncHint } from '../../projects/whereabouts';
import { ProjectHealthDocument } from './doctor.generated';
import { failed, ok, type Probe, warning } from './probe';

/** Whether each project's repository and target branch are still where the server expects them. */
export const projectsProbe: Probe = async () => {
  const client = await findServer();
  if (!client) {
    return existsSync(new DataFolder().path('stores'))
      ? warning('Not checked while the server is stopped. Start it with countersign status, and ask again.')
      : ok('None yet.');
  }
  const { projects } = await client.request(ProjectHealthDocument, {});
  const problems = projects.flatMap(({ problem }) => problem ?? []);
  if (problems.length > 0) return failed(problems.join(' '));
  const lags = projects.flatMap((each) =>
    each.lag ? `In ${each.name}, ${each.lag.message} ${syncHint(each, each.lag)}` : [],
  );
  if (lags.length > 0) return warning(lags.join('. '));
  return ok(listOf(projects.map(({ name }) => name)) || 'None yet.');
};

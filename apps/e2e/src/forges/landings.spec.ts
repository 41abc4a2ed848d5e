import { rmSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import type { Session } from '../api/testing/sessions';
import { eventually, startCountersign } from '../harness';
import { findGitea, Gitea } from './testing/gitea';
import { countersignOptions } from './testing/hosted';
import { ForgeProject, verify } from './testing/landings';
import { startMeddler } from './testing/meddler';

const LANDINGS = Number(process.env['LANDINGS'] ?? 50);
const SEED = Number(process.env['LANDINGS_SEED'] ?? 1);
const AT_A_TIME = 2;

/** Each of N.ours and N.theirs passes alone, so only a check of their merge finds the fault. */
const RULES = `checks:\n  test: 'for f in *.ours; do [ ! -e "\${f%ours}theirs" ] || exit 1; done'\n`;

const RACES = ['harmless', 'clashing', 'on the branch', 'none'] as const;
/** The requests at which the server is killed. */
const MOMENTS = [
  /POST .*\/pulls$/,
  /POST .*\/merge$/,
  /POST .*\/statuses\//,
  /POST .*git-receive-pack/,
  /POST .*git-upload-pack/,
];

(findGitea() ? it : it.skip)(
  `leaves every merged tree checked or reported, over ${LANDINGS} landings with racing pushes and SIGKILLs`,
  async () => {
    const dice = fc.sample(fc.noBias(fc.nat()), { seed: SEED, numRuns: 2 * LANDINGS });
    const tally = {
      landings: LANDINGS,
      seed: SEED,
      kills: 0,
      racingPushes: 0,
      verified: 0,
      reported: 0,
    };
    const gitea = await Gitea.start();
    const hosted = await gitea.host({ files: { 'countersign.yml': RULES } });
    const start = hosted.tip('main');
    const races = new Map<string, () => void>();
    const kills: { at: RegExp; isAfter: boolean }[] = [];
    const foreign = new Map<string, string>();
    let restarting: Promise<void> | undefined;

    const crash = async (): Promise<void> => {
      tally.kills++;
      await countersign.kill();
      restarting = countersign.start().finally(() => (restarting = undefined));
    };
    const meddler = await startMeddler(gitea.url, async (request, next) => {
      const number = /pulls\/(\d+)\/merge$/.exec(request)?.[1];
      const branch = number && (await gitea.api('GET', `${hosted.root}/pulls/${number}`)).head.label;
      races.get(branch)?.();
      races.delete(branch);
      const index = restarting ? -1 : kills.findIndex(({ at }) => at.test(request));
      const [kill] = index < 0 ? [] : kills.splice(index, 1);
      if (kill) restarting = kill.isAfter ? next().then(crash) : crash();
      await (kill ? restarting : next());
    });
    const countersign = await startCountersign(
      countersignOptions([Object.assign(Object.create(gitea), { url: meddler.url })], { poll: '1s' }),
    );

    /** As a person would: takes the fault off the target, and has the work checked and approved again. */
    const landAgain = async (session: Session): Promise<void> => {
      const { teammate } = hosted;
      teammate.git('fetch', '--quiet', 'origin', 'main');
      teammate.git('checkout', '--quiet', '--force', '--detach', 'FETCH_HEAD');
      const clashing = teammate.git('ls-files', '*.theirs').split('\n').filter(Boolean);
      for (const file of clashing) rmSync(path.join(teammate.path, file));
      if (clashing.length > 0) teammate.git('push', '--quiet', 'origin', `${teammate.commit('Mend')}:main`);
      await session.call('mergeTarget');
      await session.ready();
      await session.call('landSession');
    };

    const land = async (index: number): Promise<Session> => {
      const session = await eventually(() => project.start(`Add ${index}`));
      session.write(`${index}.ours`, `${index}\n`);
      const branch = `countersign/${session.id.slice(0, 8)}`;
      const race = RACES[index < RACES.length ? index : dice[2 * index] % RACES.length];
      const die = dice[2 * index + 1];
      if (index % 2 === 0) kills.push({ at: MOMENTS[(index / 2) % MOMENTS.length], isAfter: die % 3 > 0 });
      if (race !== 'none')
        races.set(branch, () => {
          if (race === 'on the branch')
            foreign.set(branch, hosted.push(branch, { [`${index}.more`]: 'more\n' }));
          else hosted.push('main', { [`${index}.${race === 'clashing' ? 'theirs' : 'other'}`]: 'racing\n' });
          tally.racingPushes++;
        });
      for (const deadline = Date.now() + 300_000; Date.now() < deadline; await sleep(500)) {
        await restarting;
        const seen = await session.get('status').catch(() => null);
        if (seen?.status === 'LANDED') return session;
        // The server may be killed under it.
        if (seen?.status === 'OPEN') await landAgain(session).catch(() => undefined);
      }
      throw new Error(
        `Landing ${index} is stuck: ${JSON.stringify(await session.get('status blockers { message }'))}`,
      );
    };

    const clone = hosted.clone();
    clone.git('remote', 'set-url', 'origin', `${meddler.url}/${hosted.path}.git`);
    const project = await ForgeProject.add(countersign, hosted, clone);
    try {
      const sessions: Session[] = [];
      let next = 0;
      const lane = async (): Promise<void> => {
        for (let index; (index = next++) < LANDINGS;) sessions[index] = await land(index);
      };
      await Promise.all(Array.from({ length: AT_A_TIME }, lane));
      await restarting;

      const fresh = hosted.clone();
      const commits = fresh.git('rev-list', '--first-parent', `${start}..HEAD`).split('\n');
      const statuses = await verify(countersign, fresh, `${start}..HEAD`);
      expect((await hosted.pulls()).map(({ state }) => state)).toEqual(Array(LANDINGS).fill('merged'));
      for (const [index, session] of sessions.entries()) {
        const seen = await session.get(
          'landedCommit validations { tree status } notes { level } pullRequest { branch unchecked }',
        );
        const { landedCommit, pullRequest } = seen;
        expect(fresh.git('log', '--format=%H', 'HEAD', '--', `${index}.ours`)).toBe(landedCommit);
        if (foreign.has(pullRequest.branch))
          expect(fresh.git('rev-list', `origin/${pullRequest.branch}`)).toContain(
            foreign.get(pullRequest.branch),
          );
        const files = fresh.git('ls-tree', '--name-only', landedCommit).split('\n');
        const isFaulty = files.some(
          (file) => file.endsWith('.ours') && files.includes(file.replace('ours', 'theirs')),
        );
        const isSigned = statuses[commits.indexOf(landedCommit)] === 'VERIFIED';
        expect({ index, isSigned, unchecked: pullRequest.unchecked }).toEqual({
          index,
          isSigned: !isFaulty,
          unchecked: isFaulty ? expect.stringContaining('no receipt') : null,
        });
        if (isSigned)
          expect(seen.validations).toContainEqual({
            tree: fresh.git('rev-parse', `${landedCommit}^{tree}`),
            status: 'PASSED',
          });
        else expect(seen.notes).toContainEqual({ level: 'ERROR' });
        tally[isSigned ? 'verified' : 'reported']++;
      }
      expect(Math.min(tally.kills, tally.racingPushes)).toBeGreaterThan(0);
      expect((await countersign.cli(['journal', 'verify'])).code).toBe(0);
    } finally {
      process.stdout.write(`${JSON.stringify(tally)}\n`);
      meddler.stop();
      await restarting;
      await countersign.stop();
      await gitea.stop();
    }
  },
  120_000 + LANDINGS * 60_000,
);

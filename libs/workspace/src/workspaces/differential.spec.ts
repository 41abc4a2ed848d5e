import { existsSync, readFileSync } from 'node:fs';
import { describeWith } from '@countersign/test-programs';
import fc from 'fast-check';
import { type Files, sh, temporaryDirectory, TestRepository, writeFiles } from '../git/testing';
import { TestSession } from './testing';

const SEED = Number(process.env['DIFFERENTIAL_SEED'] ?? 15);
const RUNS = Number(process.env['DIFFERENTIAL_RUNS'] ?? 12);

const PATHS = ['a.txt', 'b.bat', 'c.log', 'dir/a.txt', 'dir/d e.bat', 'dir/sub/é.dat', 'other/f.dat'];
const PATTERNS = ['*', '*.txt', '*.bat', '*.dat', 'dir/**', 'a.txt', 'sub/*', '*.TXT'];
const ATTRIBUTES = [
  ...['text', 'text=auto', '-text', 'eol=crlf', 'text eol=lf', 'text=auto eol=crlf', 'binary', 'ident'],
  ...['filter=rot', 'filter=lfs -text', 'filter=git-crypt', '-filter', 'working-tree-encoding=ISO-8859-1'],
  ...['merge=union', 'merge=sorted', '-merge'],
];
const SETTINGS = [
  ...[
    'core.autocrlf true',
    'core.autocrlf input',
    'core.eol crlf',
    'core.safecrlf true',
    'core.fileMode false',
  ],
  ...['core.ignoreCase true', 'merge.renormalize true', 'merge.renames false', 'merge.directoryRenames true'],
  ...['merge.default union', 'merge.conflictStyle diff3'],
];
const IGNORED = ['*.log', 'other/', '!dir/*.log', '/a.txt', 'sub', '*.DAT', 'moved/'];
const DRIVERS = `git lfs install --local; git-crypt init; git config filter.rot.clean 'tr a-zA-Z n-za-mN-ZA-M'
  git config filter.rot.smudge 'tr a-zA-Z n-za-mN-ZA-M'; git config merge.sorted.driver 'sort %A %B -o %A'`;
/** Git's own files are never filtered, as the manuals of these filters advise. */
const OWN_FILES = '.git* !filter !working-tree-encoding !ident -text\n';

const lines = (of: fc.Arbitrary<string>, maxLength: number) =>
  fc.array(of, { maxLength }).map((all) => all.map((line) => `${line}\n`).join(''));
const attributes = lines(
  fc.tuple(fc.constantFrom(...PATTERNS), fc.constantFrom(...ATTRIBUTES)).map((pair) => pair.join(' ')),
  3,
);
const ignored = lines(fc.constantFrom(...IGNORED), 2);
const edit = fc.record({
  kind: fc.constantFrom('top', 'top', 'bottom', 'bottom', 'rewrite', 'delete', 'move', 'chmod', 'ignore'),
  file: fc.constantFrom(...PATHS),
  text: fc.constantFrom('new\n', 'new\r\n', 'one\r\ntwo\n', '$Id$\n', 'é\n', '\0\r\n'),
  via: fc.constantFrom('disk', 'disk, then a checkpoint', 'API'),
});
const scenario = fc.record({
  root: attributes,
  nested: attributes,
  info: attributes,
  gitignore: ignored,
  exclude: ignored,
  settings: fc.subarray(SETTINGS, { maxLength: 3 }),
  ours: fc.array(edit, { minLength: 1, maxLength: 6 }),
  theirs: fc.array(edit, { maxLength: 3 }),
});
type Edit = typeof edit extends fc.Arbitrary<infer Value> ? Value : never;

/** The writes that an edit makes of the files in a folder, or a script when it is no write. */
function planned(root: string, { kind, file, text }: Edit): Files | string {
  const read = (name: string): Buffer =>
    existsSync(`${root}/${name}`) ? readFileSync(`${root}/${name}`) : Buffer.alloc(0);
  switch (kind) {
    case 'top':
      return { [file]: Buffer.concat([Buffer.from(text), read(file)]) };
    case 'bottom':
      return { [file]: Buffer.concat([read(file), Buffer.from(text)]) };
    case 'rewrite':
      return { [file]: text };
    case 'delete':
      return { [file]: null };
    case 'ignore':
      return { '.gitignore': `${read('.gitignore').toString()}${file}\n` };
    case 'move':
      return '[ ! -d other ] || [ -d moved ] || mv other moved';
    case 'chmod':
      return `[ ! -f '${file}' ] || chmod +x '${file}'`;
  }
}

function apply(root: string, one: Edit): void {
  const plan = planned(root, one);
  if (typeof plan === 'string') sh(root, plan);
  else writeFiles(root, plan);
}

function succeeds(directory: string, script: string): boolean {
  try {
    sh(directory, script);
    return true;
  } catch {
    return false;
  }
}

/** Each tracked file's bytes on disk. */
const ON_DISK = 'git ls-files -z | xargs -0r cksum';

describeWith('git-crypt')('against a plain clone', () => {
  it(
    'lands the same tree and leaves a clean checkout, or names what stops it',
    async () => {
      const template = await TestRepository.create();
      template.sh(DRIVERS);
      const outcomes: string[] = [];

      async function compare({
        root,
        nested,
        info,
        gitignore,
        exclude,
        settings,
        ours,
        theirs,
      }): Promise<string> {
        const user = await TestRepository.create();
        user.sh(`cp -R ${template.path('.git')} .; rm .git/hooks/*`);
        user.write({
          ...Object.fromEntries(PATHS.slice(1).map((file) => [file, `${file}\n2\n3\n4\n5\n6\n`])),
          '.gitattributes': root,
          'dir/.gitattributes': nested,
          '.gitignore': gitignore,
          '.git/info/attributes': info + OWN_FILES,
          '.git/info/exclude': exclude,
        });
        user.sh(`${settings.map((setting) => `git config ${setting};`).join('')}
        git -c core.safecrlf=false add --all; git commit -qm Start; git clean -qfdx; git ls-files -z | xargs -0 rm; git checkout -q .`);
        const plain = temporaryDirectory();
        sh(plain, `cp -R ${user.directory}/. .; git switch -qc work`);
        const session = await TestSession.create(user);
        expect(session.sh(ON_DISK)).toBe(user.sh(ON_DISK));

        for (const one of ours) {
          const plan = planned(session.directory, one);
          const isPlainFile = succeeds(session.directory, `[ ! -x '${one.file}' ]`);
          // A refused write changes nothing, so it is then made on disk, where it must be a blocker.
          const isWritten =
            one.via === 'API' &&
            isPlainFile &&
            typeof plan !== 'string' &&
            (await session.commit(plan).catch(() => null));
          if (!isWritten) apply(session.directory, one);
          if (one.via === 'disk, then a checkpoint') await session.snapshot();
          apply(plain, one);
        }
        const { tree, leftOut } = await session.snapshot();
        if (!succeeds(plain, 'git add --all; git commit -q --allow-empty -m Work')) {
          expect(leftOut).toContainEqual(
            expect.objectContaining({ kind: 'REFUSED', detail: expect.any(String) }),
          );
          return 'refused';
        }
        expect([tree, leftOut]).toEqual([sh(plain, 'git rev-parse HEAD^{tree}'), []]);

        for (const one of theirs) apply(user.directory, one);
        user.sh(
          'git -c core.safecrlf=false add --all; git commit -q --allow-empty -m Theirs; git clean -qfdx',
        );
        for (const file of await (await session.open()).unrecordedPaths()) session.write({ [file]: null });
        const isClean = succeeds(
          plain,
          `cp -R ${user.path('.git/lfs')} .git; git clean -qfdx; git pull -q --no-rebase --no-edit ${user.directory} main`,
        );
        const conflicts = await session.merge();
        if (!isClean) {
          expect(conflicts).toEqual(
            sh(plain, 'git -c core.quotePath=false diff --name-only --diff-filter=U').split('\n'),
          );
          return 'conflict';
        }
        expect([conflicts, session.checkpoint.tree]).toEqual([[], sh(plain, 'git rev-parse HEAD^{tree}')]);

        // What a merge makes may need normalizing, in git as here.
        const isStable = succeeds(
          plain,
          'git ls-files -z | xargs -0 touch -d 2001-01-01; git add --update; git commit -q --allow-empty -m Again',
        );
        if (!isStable) return 'refused';
        const inCheck = await session.check(ON_DISK);
        await session.land();
        expect(user.sh('git rev-parse main^{tree}; git status --porcelain')).toBe(
          sh(plain, 'git rev-parse HEAD^{tree}'),
        );
        expect(inCheck).toBe(user.sh(`git ls-files -z | xargs -0 rm; git checkout -q .; ${ON_DISK}`));
        return 'landed';
      }

      const property = fc.asyncProperty(scenario, async (one) => void outcomes.push(await compare(one)));
      await fc.assert(property, { seed: SEED, numRuns: RUNS, endOnFailure: true });
      expect(outcomes.filter((outcome) => outcome === 'landed').length).toBeGreaterThan(RUNS / 3);
    },
    30_000 * RUNS,
  );
});

import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { describeWith } from '@countersign/test-programs';
import fc from 'fast-check';
import { type Files, sh, temporaryDirectory, TestRepository, writeFiles } from '../git/testing';
import { TestSession } from './testing';

const SEED = Number(process.env['DIFFERENTIAL_SEED'] ?? 15);
const RUNS = Number(process.env['DIFFERENTIAL_RUNS'] ?? 12);

const PATHS = [
  'a.txt',
  'b.bat',
  'c.log',
  'dir/a.txt',
  'dir/d e.bat',
  'dir/sub/é.dat',
  'other/f.dat',
  'link.txt',
];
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
  ...['merge.default union', 'merge.conflictStyle diff3', 'core.symlinks false', 'rerere.enabled true'],
];
/** As the target's merge options. The plain clone merges on its own branch, where the sides are the other way round. */
const MERGE_OPTIONS = [
  '',
  '',
  '',
  '-Xours',
  '-X theirs',
  '-Xignore-space-at-eol',
  '-X no-renames',
  '-Xrenormalize',
  '-s recursive',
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
  kind: fc.constantFrom(
    ...['top', 'top', 'top', 'bottom', 'bottom', 'bottom', 'rewrite', 'delete', 'move', 'ignore'],
    ...['chmod +x', 'chmod -x', 'link'],
  ),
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
  mergeOptions: fc.constantFrom(...MERGE_OPTIONS),
  ours: fc.array(edit, { minLength: 1, maxLength: 6 }),
  theirs: fc.array(edit, { maxLength: 4 }),
});
type Edit = typeof edit extends fc.Arbitrary<infer Value> ? Value : never;

/** The writes that an edit makes of the files in a folder, or a script when it is no write. */
function planned(root: string, { kind, file, text }: Edit): Files | string {
  const read = (name: string): Buffer =>
    existsSync(`${root}/${name}`) ? readFileSync(`${root}/${name}`) : Buffer.alloc(0);
  // A write through a link would edit another file, so the link becomes a file instead.
  const isLink = lstatSync(`${root}/${file}`, { throwIfNoEntry: false })?.isSymbolicLink();
  if (isLink && /top|bottom|rewrite/.test(kind)) return `rm '${file}'; echo file > '${file}'`;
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
    case 'link':
      return `mkdir -p "$(dirname '${file}')"; ln -sfn ${text.length % 2 && !file.endsWith('b.bat') ? 'b.bat' : 'nowhere'} '${file}'`;
    default:
      return `[ ! -f '${file}' ] || ${kind} '${file}'`;
  }
}

function apply(root: string, one: Edit): void {
  const plan = planned(root, one);
  if (typeof plan === 'string') sh(root, plan);
  else writeFiles(root, plan);
}

/** Git moves a file aside under the name of its branch. */
function sideless(file: string): string {
  return file.replace(/~.*/, '~');
}

function succeeds(directory: string, script: string): boolean {
  try {
    sh(directory, script);
    return true;
  } catch {
    return false;
  }
}

/** Each tracked file's kind and bytes on disk. */
const ON_DISK = `git ls-files -z | xargs -0r sh -c 'for f; do readlink "$f" || { cksum "$f"; find "$f" -perm -100; }; done' -`;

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
        mergeOptions,
        ours,
        theirs,
      }): Promise<string> {
        // Git then filters the file that stands for a link again at each add, so it has no one answer.
        fc.pre(!settings.includes('core.symlinks false') || !`${root}${nested}${info}`.includes('filter='));
        const user = await TestRepository.create();
        user.sh(`cp -R ${template.path('.git')} .; rm .git/hooks/*`);
        user.write({
          ...Object.fromEntries(PATHS.slice(1, -1).map((file) => [file, `${file}\n2\n3\n4\n5\n6\n`])),
          '.gitattributes': root,
          'dir/.gitattributes': nested,
          '.gitignore': gitignore,
          '.git/info/attributes': info + OWN_FILES,
          '.git/info/exclude': exclude,
        });
        user.sh(`${settings.map((setting) => `git config ${setting};`).join('')}
        git config branch.main.mergeOptions '${mergeOptions}'; ln -s b.bat link.txt; chmod +x c.log dir/a.txt
        git -c core.safecrlf=false add --all; git commit -qm Start; git clean -qfdx; git ls-files -z | xargs -0 rm; git checkout -q .`);
        const plain = temporaryDirectory();
        const mirrored = mergeOptions.replace(/ours|theirs/, (side) => (side === 'ours' ? 'theirs' : 'ours'));
        sh(
          plain,
          `cp -RP ${user.directory}/. .; git switch -qc work; git config branch.work.mergeOptions '${mirrored}'`,
        );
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
          expect(conflicts.map(sideless).sort()).toEqual(
            sh(plain, 'git -c core.quotePath=false diff --name-only --diff-filter=U')
              .split('\n')
              .map(sideless)
              .sort(),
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

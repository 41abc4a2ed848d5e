import assert from 'node:assert/strict';
import { stringify } from 'yaml';
import { eventually } from '../../harness';
import { addProject, mutate } from './sessions';

/** Both roles run a script of the project's, which gets the chunk's key and the prompt. */
const ROLE_SCRIPT = `prompt=$(cat)
key=$(printf '%s\\n' "$prompt" | sed -n 's/^## Goal of the chunk //p')
has() { printf '%s' "$prompt" | grep -q "$1"; }
pass() { echo '{"verdict":"PASS","criteria":[{"criterion":"It works","met":true,"evidence":"Read it"}]'"$1}"; }
block() { echo '{"verdict":"BLOCKED","classification":"'$1'","findings":["'$2'"]}'; }
. "./$COUNTERSIGN_ROLE.sh"`;

export const SETTINGS = {
  agents: { script: { command: ['sh', '-c', ROLE_SCRIPT] } },
  roles: { developer: 'script', qa: 'script' },
};

const FIELDS = `id status branch stopReason archivedAt report
  handoff { command needsApproval } questions { id text details options } debt { text status }
  reviewSession { id tree }
  chunks { key status attempts hold { reason } session { id status tree workspacePath } evidence { role kind text } }`;

export function chunk(key, more = {}) {
  const parts = {
    outOfScope: ['Other files'],
    acceptance: ['It works'],
    testImpact: 'None',
    checks: ['test'],
  };
  return { key, goal: `Write ${key}.txt`, ...parts, ...more };
}

export async function importPackage(countersign, definition, files = {}) {
  const { repository, id: projectId } = await addProject(countersign, {
    'developer.sh': 'echo done > $key.txt; echo Wrote it.',
    'qa.sh': 'pass',
    ...files,
  });
  const text = stringify({ title: 'Export', ...definition });
  const { id } = await mutate(countersign, 'importWorkPackage', 'ImportWorkPackageInput', {
    projectId,
    text,
  });
  return new WorkPackage(countersign, id, repository, projectId);
}

export async function runPackage(countersign, definition, files = {}, prepare = (_repository) => {}) {
  const workPackage = await importPackage(countersign, definition, files);
  prepare(workPackage.repository);
  await workPackage.call('approveWorkPackage');
  return workPackage;
}

/** A work package, driven through the API as a script would. */
export class WorkPackage {
  constructor(
    private readonly countersign,
    readonly id: string,
    readonly repository,
    readonly projectId: string,
  ) {}

  async get(fields = FIELDS) {
    const query = `query ($id: ID!) { workPackage(id: $id) { ${fields} } }`;
    return (await this.countersign.graphql(query, { id: this.id })).workPackage;
  }

  call(name, type = 'WorkPackageInput', input = {}, fields = 'id') {
    return mutate(this.countersign, name, type, { workPackageId: this.id, ...input }, fields);
  }

  say(text) {
    return this.call('messageWorkPackage', 'MessageWorkPackageInput', { text }, 'kind chunkKey');
  }

  /** The package, once it has this status. */
  async until(status) {
    await eventually(async () => {
      const present = await this.get('status stopReason questions { text details }');
      assert.equal(present.status, status, `It is not ${status}: ${JSON.stringify(present)}`);
    });
    return this.get();
  }

  question(about) {
    return eventually(async () => {
      const { questions } = await this.get('questions { id text details options }');
      assert.match(questions.map(({ text }) => text).join('\n'), about);
      return questions.find(({ text }) => about.test(text));
    });
  }

  async answer(about, answer, comment?) {
    const { id: questionId } = await this.question(about);
    await mutate(this.countersign, 'answerQuestion', 'AnswerQuestionInput', { questionId, answer, comment });
  }
}

import assert from 'node:assert/strict';
import { Session } from './sessions';

/** QA finds every criterion met, and praises the chunk by name. Of `skip…` it also finds something serious. */
export const ROLES = {
  'developer.sh': `case $key in
    split?) echo "DECISION NEEDED: Too big";;
    *) if has 'Use tabs'; then echo tabs; else echo done; fi > $key.txt; echo Wrote it.;;
  esac`,
  'qa.sh': `criteria=$(printf '%s\\n' "$prompt" | sed -n '/^## Acceptance criteria/,/^$/s/^- \\(.*\\)/{"criterion":"\\1","met":true}/p' | paste -sd,)
    case $key in skip*) bad='{"text":"Slow","serious":true}';; esac
    echo '{"verdict":"PASS","good":["Neat '$key'"],"bad":['"$bad"'],"criteria":['"$criteria"']}'`,
};

/** Lands an undo of the session, and gives that. Null when nothing of the session is left to take back. */
export async function undo(countersign, sessionId) {
  const { id, diff } = await new Session(countersign, sessionId, '').call(
    'undoSession',
    'SessionInput',
    {},
    'id diff { files { path } }',
  );
  const session = new Session(countersign, id, '');
  if (diff.files.length === 0) return null;
  await session.settled();
  await session.approve();
  assert.equal((await session.land()).status, 'LANDED');
  return id;
}

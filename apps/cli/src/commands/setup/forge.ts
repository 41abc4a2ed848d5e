import { confirm, log, select, text } from '@clack/prompts';
import { type Client, render } from '../../kit';
import { forgeLine } from '../forge';
import { AddForgeDocument, ProjectForgeDocument } from '../forge/forge.generated';

const TERMINAL = { output: process.stderr };
const KINDS = [
  { value: 'github', label: 'GitHub Enterprise' },
  { value: 'gitlab', label: 'GitLab' },
  { value: 'gitea', label: 'Gitea or Forgejo' },
];

/** Offers the forge that the project's remote is on. False when the person has left the set-up. */
export async function offerForge(client: Client, projectId: string, signal?: AbortSignal): Promise<boolean> {
  const forge = (await client.request(ProjectForgeDocument, { id: projectId })).project?.forge;
  if (!forge || forge.isSetUp) return true;
  const asked = { ...TERMINAL, signal };
  const message = render(
    `The remote is on ${forge.url}. Land through pull requests where it protects the target?`,
    false,
  );
  const agrees = await confirm({ ...asked, message });
  if (agrees !== true) return agrees === false;

  const kind = forge.kind ?? (await select({ ...asked, message: 'What does it run?', options: KINDS }));
  if (typeof kind === 'symbol') return false;
  const tokenEnv = await text({
    ...asked,
    message: `Which variable holds its token?${kind === 'gitea' ? '' : ` (Enter to use that of ${kind === 'github' ? 'gh' : 'glab'})`}`,
    initialValue: kind === 'gitea' ? 'FORGE_TOKEN' : '',
  });
  if (typeof tokenEnv === 'symbol') return false;
  const { addForge } = await client.request(AddForgeDocument, {
    input: { kind, url: forge.url, tokenEnv: tokenEnv.trim() },
  });
  log.step(render(forgeLine(addForge), false), TERMINAL);
  return true;
}

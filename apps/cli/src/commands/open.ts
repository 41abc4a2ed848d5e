import { connect, defineCommand, openInBrowser, openOption, optionalArgument, signInLink } from '../kit';
import { findProgress, sessionPath } from '../sessions/find';

export const openCommand = defineCommand({
  name: 'open',
  summary: 'Open the Action Center, signed in',
  examples: ['open', 'open 3f2a9c1e', 'open --no-open'],
  parameters: {
    id: optionalArgument('session', "open this session's page"),
    open: openOption,
  },
  async run({ id, open }, output) {
    const client = await connect(output);
    const link = await signInLink(client, id ? sessionPath(await findProgress(client, id)) : '/');
    if (open && output.interactive) await openInBrowser(output, link);
    return { value: { link }, lines: [link] };
  },
});

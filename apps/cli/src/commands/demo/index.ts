import { defineCommand, flag } from '../../kit';

export const demoCommand = defineCommand({
  name: 'demo',
  summary: 'Watch scripted agents take a work package through the real engine',
  details:
    'It needs no key, and uses a repository and a data folder of its own, which it deletes at the end. ' +
    'Without a terminal, it answers its own questions.',
  examples: ['demo', 'demo --yes'],
  parameters: { yes: flag('-y, --yes', 'answer the questions for me') },
  async run({ yes }, output) {
    const { runDemo } = await import('./demo');
    return runDemo(yes, output);
  },
});

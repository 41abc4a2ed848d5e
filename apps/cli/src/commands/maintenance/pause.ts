import { connect, defineCommand } from '../../kit';
import { PauseEverythingDocument, ResumeEverythingDocument } from './maintenance.generated';

export const PAUSED =
  'Everything is paused: no turn, step, validation or landing starts. Go on with: countersign resume';

export const pauseCommand = defineCommand({
  name: 'pause',
  summary: 'Keep any turn, step, validation or landing from starting',
  details: 'What has started goes on to its end. The pause outlasts a restart.',
  examples: ['pause'],
  parameters: {},
  async run(_, output) {
    const { pauseEverything } = await (await connect(output)).request(PauseEverythingDocument, {});
    return { value: { pause: pauseEverything }, lines: [PAUSED] };
  },
});

export const resumeCommand = defineCommand({
  name: 'resume',
  summary: 'End the pause',
  examples: ['resume'],
  parameters: {},
  async run(_, output) {
    const { resumeEverything } = await (await connect(output)).request(ResumeEverythingDocument, {});
    return { value: { pause: resumeEverything }, lines: ['Work goes on.'] };
  },
});

import { shortId } from '@countersign/core';
import {
  connect,
  defineCommand,
  flag,
  integerOption,
  type Line,
  oneLine,
  requireConfirmation,
  table,
  yesOption,
} from '../../kit';
import {
  CleanUpDocument,
  CleanUpPreviewDocument,
  type CleanUpReportFragment,
  DiskUseDocument,
} from './maintenance.generated';
import { size } from './size';

const DAYS = { min: 0, max: 36_500 };

export const diskCommand = defineCommand({
  name: 'disk',
  summary: 'Show disk use by session',
  examples: ['disk'],
  parameters: {},
  async run(_, output) {
    const { diskUse } = await (await connect(output)).request(DiskUseDocument, {});
    const rows = diskUse.workspaces.map((each) => [
      shortId(each.sessionId),
      size(each.bytes),
      each.ended ? 'ended' : 'open',
      oneLine(each.title),
    ]);
    return {
      value: diskUse,
      lines: [
        ...(rows.length > 0 ? table(['session', 'workspace', 'status', 'title'], rows) : ['No workspaces.']),
        '',
        `Prepared workspaces: ${size(diskUse.preparedBytes)}. Check checkouts: ${size(diskUse.checkoutBytes)}. Stores: ${size(diskUse.storeBytes)}.`,
      ],
    };
  },
});

export const cleanCommand = defineCommand({
  name: 'clean',
  summary: 'Remove workspaces and check checkouts whose retention has passed',
  details: 'Edits that no checkpoint holds get one first. Ignored files go with their workspace.',
  examples: ['clean --dry-run', 'clean --ended-days 0 --yes'],
  parameters: {
    dryRun: flag('--dry-run', 'only show what would go'),
    endedDays: integerOption('--ended-days <n>', 'default: retention.endedDays in config.yml', DAYS),
    idleDays: integerOption('--idle-days <n>', 'default: retention.idleDays in config.yml', DAYS),
    yes: yesOption,
  },
  async run({ dryRun, yes, ...days }, output) {
    const client = await connect(output);
    const { cleanUpPreview: preview } = await client.request(CleanUpPreviewDocument, { input: days });
    if (dryRun || preview.freedBytes === 0)
      return { value: preview, lines: reportLines(preview, 'Would remove') };
    if (!yes) {
      output.tell(...reportLines(preview, 'Would remove'));
      await requireConfirmation(output, 'Remove them?');
    }
    const { cleanUp } = await client.request(CleanUpDocument, { input: { ...days, keys: preview.keys } });
    return { value: cleanUp, lines: reportLines(cleanUp, 'Removed') };
  },
});

function reportLines({ workspaces, checkoutBytes, freedBytes }: CleanUpReportFragment, verb: string): Line[] {
  return [
    ...workspaces.flatMap(({ sessionId, title, bytes, hasNewEdits, ignored, keptBecause }) => {
      const name = `the workspace of ${shortId(sessionId)}, ${oneLine(title)} (${size(bytes)})`;
      if (keptBecause) return [`Keeping ${name}: ${keptBecause}`];
      return [
        `${verb} ${name}`,
        ...(hasNewEdits ? ['  New edits go into a checkpoint first.'] : []),
        ...(ignored.length > 0 ? [`  Ignored files go with it: ${oneLine(ignored.join(', '))}`] : []),
      ];
    }),
    ...(checkoutBytes > 0 ? [`${verb} idle check checkouts (${size(checkoutBytes)})`] : []),
    freedBytes > 0 ? `In all: ${size(freedBytes)}.` : 'Nothing to remove.',
  ];
}

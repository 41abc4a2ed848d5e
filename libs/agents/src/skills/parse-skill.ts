import { CountersignError, nearest, parseUserFile } from '@countersign/core';
import { z } from 'zod';

export interface SkillFile {
  name: string;
  description: string;
  instructions: string;
  /** Each is the name of a project's check, or a command. */
  checks: string[];
}

const FRONTMATTER = /^(\s*)---[^\S\n]*\n([^]*?\n)?---[^\S\n]*(?:\n|$)/;
const NAME = /^[\p{Ll}\p{Lo}\p{Nd}]+(?:-[\p{Ll}\p{Lo}\p{Nd}]+)*$/u;
const LONGEST_NAME = 64;
/** Other tools accept this, though YAML does not, so many published skills have it. */
const UNQUOTED_DESCRIPTION = /^(description: +)([^\s"'|>].*: .*)$(?!\n[ \t])/im;

const checksField = z
  .union([z.string(), z.array(z.string())])
  .transform((checks) => (typeof checks === 'string' ? checks.split('\n') : checks))
  .transform((checks) => checks.map((check) => check.replaceAll('\u00A0', ' ').trim()).filter(Boolean));

/** Other tools have keys of their own, so only a near miss of ours is refused: it would drop the checks. */
function refuseNearMisses(fields: object, context: z.RefinementCtx): void {
  for (const key of Object.keys(fields)) {
    const meant = nearest(key, ['checks', 'metadata']);
    if (
      !meant ||
      meant === key ||
      Math.abs(meant.length - key.length) > 1 ||
      meant[0] !== key[0]?.toLowerCase()
    )
      continue;
    context.addIssue({
      code: 'custom',
      path: [key],
      message: `is not a known key. Did you mean "${meant}"?`,
    });
  }
}

const frontmatterSchema = z
  .looseObject({
    name: z.string().trim().optional(),
    description: z.string().trim().min(1).max(1024),
    checks: checksField.optional(),
    metadata: z.looseObject({ checks: checksField.optional() }).superRefine(refuseNearMisses).optional(),
  })
  .superRefine(refuseNearMisses);

/** Reads a SKILL.md in the Agent Skills format. `file` is how errors name it. */
export function parseSkill(file: string, folderName: string, typed: string): SkillFile {
  const refuse = (message: string): never => {
    throw new CountersignError('BAD_INPUT', `${file}: ${message}`);
  };
  const text = typed.replace(/^\uFEFF+/, '').replace(/\r\n?/g, '\n');
  const [whole, before = '', yaml = ''] =
    FRONTMATTER.exec(text) ?? refuse('It must begin with "name" and "description" between two lines of ---.');
  const quoted = yaml.replace(
    UNQUOTED_DESCRIPTION,
    (_, key: string, value: string) => key + JSON.stringify(value),
  );
  // Blank lines stand in for what comes before, so that an error gives the line in the file.
  const fields = parseUserFile(file, `${before.replace(/[^\n]/g, '')}\n${quoted}`, frontmatterSchema);

  const name = folderName.normalize();
  if (!NAME.test(name) || name.length > LONGEST_NAME) {
    refuse(
      `A skill's name is up to ${LONGEST_NAME} lowercase letters and digits, with single hyphens between. Rename the folder.`,
    );
  }
  if (fields.name !== undefined && fields.name.normalize().toLowerCase() !== name) {
    refuse(`"name" is "${fields.name}", but the folder is "${name}". Make them the same.`);
  }
  return {
    name,
    description: fields.description,
    instructions: text.slice(whole.length).trim(),
    checks: [...(fields.checks ?? []), ...(fields.metadata?.checks ?? [])],
  };
}

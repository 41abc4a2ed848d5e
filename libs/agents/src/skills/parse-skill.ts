import { CountersignError, parseUserFile, skillFrontmatterSchema } from '@countersign/core';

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
  const fields = parseUserFile(file, `${before.replace(/[^\n]/g, '')}\n${quoted}`, skillFrontmatterSchema);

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

import path from 'node:path';
import { decodeUserText, messageOf } from '@countersign/core';
import { parseSkill, type SkillFile } from './parse-skill';
import type { SkillFolder } from './skill-folders';

export type LoadedSkill = { folder: SkillFolder; name: string } & (
  { skill: SkillFile; problem: null } | { skill: null; problem: string }
);

/** A folder without a SKILL.md is no skill. A bad one is reported, and keeps no other from loading. */
export async function loadSkills(folders: readonly SkillFolder[]): Promise<LoadedSkill[]> {
  const loaded: LoadedSkill[] = [];
  for (const folder of folders) {
    const file = folder.files.find((one) => one.toLowerCase() === 'skill.md');
    if (file === undefined) continue;
    const name = path.basename(folder.location).normalize();
    try {
      const text = decodeUserText(`${folder.location}/${file}`, await folder.read(file));
      loaded.push({
        folder,
        name,
        skill: parseSkill(`${folder.location}/${file}`, name, text),
        problem: null,
      });
    } catch (error) {
      loaded.push({ folder, name, skill: null, problem: messageOf(error) });
    }
  }
  return loaded;
}

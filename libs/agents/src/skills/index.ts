export { type LoadedSkill, loadSkills } from './load-skills';
export { foldersInCommit, foldersOnDisk, type SkillFolder } from './skill-folders';

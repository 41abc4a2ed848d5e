export { applyPolicy, isReadingTool, permissionRules } from './policy';
export type { Circumstances, PermissionEffect, PermissionSubject, PolicyDecision } from './policy';

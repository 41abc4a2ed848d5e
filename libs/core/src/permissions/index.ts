export { applyPolicy, isReadingTool, permissionRules } from './policy';
export type { Circumstances, PermissionEffect, PermissionRule } from './policy';

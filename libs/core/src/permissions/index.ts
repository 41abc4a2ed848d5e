export { applyPolicy, isReadingTool, permissionRules } from './policy';
export type {
  Circumstances,
  PermissionEffect,
  PermissionRule,
  PermissionSubject,
  PolicyDecision,
} from './policy';

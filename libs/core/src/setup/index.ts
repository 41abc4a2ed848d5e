export { planSetup, type SetupPlan, withoutScripts } from './plan-setup';
export {
  chooseToolchain,
  TOOLCHAIN_FILES,
  type ToolName,
  type ToolWish,
  toolWishes,
} from './toolchain-wishes';

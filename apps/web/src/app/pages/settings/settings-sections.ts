import type { Route } from '@angular/router';
import {
  Bell,
  BookOpen,
  Bot,
  FileCog,
  type IconNode,
  KeyRound,
  Plug,
  ShieldCheck,
  Ticket,
  Users,
} from 'lucide';

interface SettingsSection {
  path: string;
  label: string;
  icon: IconNode;
  /** Left out while no one has an account. */
  teamOnly?: boolean;
  /** The component may inject `SettingsFacade`. */
  loadComponent: Route['loadComponent'];
}

export const SETTINGS_SECTIONS: readonly SettingsSection[] = [
  {
    path: '',
    label: 'Models and agents',
    icon: Bot,
    loadComponent: async () => (await import('./models/model-settings')).ModelSettings,
  },
  {
    path: 'mcp',
    label: 'MCP servers',
    icon: Plug,
    loadComponent: async () => (await import('./tools/mcp-settings')).McpSettings,
  },
  {
    path: 'skills',
    label: 'Skills',
    icon: BookOpen,
    loadComponent: async () => (await import('./tools/skill-settings')).SkillSettings,
  },
  {
    path: 'permissions',
    label: 'Permissions',
    icon: KeyRound,
    loadComponent: async () => (await import('./tools/permission-settings')).PermissionSettings,
  },
  {
    path: 'sandbox',
    label: 'Sandbox',
    icon: ShieldCheck,
    loadComponent: async () => (await import('./sandbox/sandbox-settings')).SandboxSettings,
  },
  {
    path: 'notifications',
    label: 'Notifications',
    icon: Bell,
    loadComponent: async () => (await import('./notifications/notification-settings')).NotificationSettings,
  },
  {
    path: 'people',
    label: 'People',
    icon: Users,
    loadComponent: async () => (await import('./people/people-settings')).PeopleSettings,
  },
  {
    path: 'tokens',
    label: 'Tokens',
    icon: Ticket,
    teamOnly: true,
    loadComponent: async () => (await import('./people/token-settings')).TokenSettings,
  },
  {
    path: 'file',
    label: 'config.yml',
    icon: FileCog,
    loadComponent: async () => (await import('./file/file-settings')).FileSettings,
  },
];

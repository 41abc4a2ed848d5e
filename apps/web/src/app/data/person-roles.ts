import type { PersonRole } from '@countersign/api';

/** Each may do all that those of a lower rank may. */
export const PERSON_ROLES: Record<PersonRole, { rank: number; label: string; phrase: string; may: string }> =
  {
    VIEWER: { rank: 0, label: 'Viewer', phrase: 'a viewer', may: 'A viewer reads, and changes nothing.' },
    APPROVER: {
      rank: 1,
      label: 'Approver',
      phrase: 'an approver',
      may: 'An approver starts work, answers, approves and lands, and so can run commands on the server.',
    },
    ADMIN: {
      rank: 2,
      label: 'Admin',
      phrase: 'an admin',
      may: 'An admin approves work, and manages people, projects, settings and maintenance.',
    },
  };

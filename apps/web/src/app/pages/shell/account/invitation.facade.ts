import { computed, Injectable, signal } from '@angular/core';
import { takeUntilDestroyed } from '@angular/core/rxjs-interop';
import type { PersonRole } from '@countersign/api';
import { fromEvent } from 'rxjs';
import { command } from '../../../data/command';
import { PERSON_ROLES } from '../../../data/person-roles';
import { confirmed } from '../../../widgets/account/new-password';
import { authRequest } from './auth-request';

interface Invited {
  name: string;
  role: PersonRole;
  isReset: boolean;
}

@Injectable()
export class InvitationFacade {
  private readonly code = location.hash.slice(1);
  private readonly invited = signal<Invited | undefined>(undefined);

  readonly invitation = computed(() => {
    const invited = this.invited();
    if (!invited) return undefined;
    const { phrase, may } = PERSON_ROLES[invited.role];
    return invited.isReset
      ? {
          name: invited.name,
          heading: 'Choose a new password',
          text: 'Your other browsers will be signed out.',
        }
      : { name: invited.name, heading: 'Join Countersign', text: `You are invited as ${phrase}. ${may}` };
  });

  readonly load = command(async () => {
    this.invited.set(await authRequest<Invited>('invitation', { code: this.code }));
  });

  readonly accept = command(async (password: string, again: string) => {
    await authRequest('accept', { code: this.code, password: confirmed(password, again) });
    location.replace('/');
  });

  constructor() {
    void this.load.run();
    // Another link in the same tab differs only after the "#", for which a browser loads nothing.
    fromEvent(window, 'hashchange')
      .pipe(takeUntilDestroyed())
      .subscribe(() => location.reload());
  }
}

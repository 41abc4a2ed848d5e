import { Component, computed, input } from '@angular/core';
import { GitMergeConflict, SquareCode } from 'lucide';
import { ErrorMessage } from '../../../ui/error-message';
import { plural } from '../../../ui/format';
import { Icon } from '../../../ui/icon';
import { showInvisible } from '../../../ui/invisible';
import { Loading } from '../../../ui/loading';
import type { DiffFacade } from '../diff.facade';
import { ConflictFacade } from './conflict.facade';
import type { ConflictedFileFragment } from './conflicts.generated';

@Component({
  selector: 'cs-conflict-card',
  imports: [ErrorMessage, Icon, Loading],
  templateUrl: './conflict-card.html',
  styleUrl: './conflict-card.css',
  host: { class: 'card', role: 'group', '[attr.aria-label]': '"Conflict in " + conflict().path' },
})
export class ConflictCard {
  readonly sessionId = input.required<string>();
  readonly conflict = input.required<ConflictedFileFragment>();
  readonly diff = input.required<DiffFacade>();

  protected readonly facade = new ConflictFacade(this.sessionId, this.conflict);
  protected readonly icons = { GitMergeConflict, SquareCode };
  protected readonly plural = plural;
  protected readonly visible = showInvisible;
  protected readonly explanation = computed(() => {
    const [{ inSession, inTarget }, target] = [this.conflict(), this.diff().targetBranch()];
    if (inSession && inTarget) return 'Both sides changed this file, and it cannot be shown line by line.';
    if (inSession) return `The session has this file, and ${target} deleted or moved it.`;
    return inTarget
      ? `The session deleted or moved this file, and ${target} has it.`
      : 'Both sides moved this file.';
  });
}

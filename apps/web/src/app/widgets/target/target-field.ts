import { Component, input, model } from '@angular/core';
import { Field } from '../../ui/field';
import { Notice } from '../../ui/notice';
import { LagNotice } from './lag-notice';
import { whereWorkStarts } from './target.facade';

/** Says where new work starts, and lets a person choose. It is empty for the project's own target. */
@Component({
  selector: 'cs-target-field',
  imports: [Field, LagNotice, Notice],
  template: `
    <label csField="Target branch">
      <input
        #text
        class="input"
        autocomplete="off"
        spellcheck="false"
        data-no-draft
        [placeholder]="start()?.projectTarget ?? ''"
        [value]="branch()"
        (input)="branch.set(text.value.trim())"
      />
    </label>
    @if (start(); as start) {
      @if (start.elsewhere; as elsewhere) {
        <cs-notice>
          <span class="user-text"
            >This starts from {{ start.projectTarget }}, though your checkout is on {{ elsewhere }}.</span
          >
          <button type="button" class="button" (click)="branch.set(elsewhere)">Use that branch</button>
        </cs-notice>
      }
      @if (start.lag) {
        <div class="stack"><cs-lag-notice [lag]="start.lag" /></div>
      }
    }
  `,
  styles: `
    :host {
      display: contents;
    }
    /* In a grid of fields, these take a row of their own. */
    cs-notice,
    div {
      grid-column: 1 / -1;
    }
  `,
})
export class TargetField {
  readonly projectId = input.required<string | undefined>();
  readonly branch = model.required<string>();
  protected readonly start = whereWorkStarts(this.projectId, this.branch);
}

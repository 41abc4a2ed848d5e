import { Component, input } from '@angular/core';
import { Sentence } from '../../../ui/sentence';
import { StatusIcon } from '../../../ui/status-icon';
import type { RunView } from './run-view';
import type { Gauge } from './usage-view';

@Component({
  selector: 'section[csRunStrip]',
  imports: [Sentence, StatusIcon],
  template: `
    <ul aria-label="Usage">
      @for (gauge of gauges(); track gauge.name) {
        <li>
          <p class="muted small">{{ gauge.name }}</p>
          <p>
            <strong>{{ gauge.used }}</strong>&ngsp;<span class="muted small">{{ gauge.remark }}</span>
          </p>
          @if (gauge.share !== undefined) {
            <div class="meter" [attr.data-tone]="gauge.share < 0.9 ? 'accent' : 'warning'">
              <div [style.width.%]="gauge.share * 100"></div>
            </div>
          }
        </li>
      }
    </ul>
    <div class="situation small">
      <cs-status-icon [status]="run().status" />
      <cs-sentence class="grow" [text]="run().situation" />
    </div>
  `,
  host: { class: 'card', '[attr.aria-label]': 'run().isUnderWay ? "Progress" : "Closing report"' },
  styles: `
    :host {
      overflow: hidden;
    }
    /* The gaps let the background through as dividers, however the gauges wrap. */
    ul {
      display: grid;
      grid-template-columns: repeat(4, minmax(0, 1fr));
      gap: 1px;
      background: var(--border);
    }
    li {
      padding: 10px var(--space-4);
      background: var(--surface);
      font-variant-numeric: tabular-nums;
    }
    .meter {
      margin-top: var(--space-1);
      overflow: hidden;
      border-radius: 2px;
      background: var(--surface-hover);
    }
    .meter div {
      height: 3px;
      background: var(--tone);
    }
    .situation {
      display: flex;
      gap: 10px;
      padding: 10px var(--space-4);
      border-top: 1px solid var(--border);
      background: var(--surface-muted);
    }
    @media (width < 700px) {
      ul {
        grid-template-columns: repeat(2, minmax(0, 1fr));
      }
    }
  `,
})
export class RunStrip {
  readonly run = input.required<RunView>();
  readonly gauges = input.required<readonly Gauge[]>();
}

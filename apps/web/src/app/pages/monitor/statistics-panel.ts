import { Component, inject } from '@angular/core';
import { LoadStatus } from '../../ui/load-status';
import { NotLoaded } from '../../ui/not-loaded';
import { FigureTable } from './figure-table';
import { StatisticsFacade } from './statistics.facade';
import { TimeChart } from './time-chart';

@Component({
  selector: 'cs-statistics-panel',
  imports: [FigureTable, LoadStatus, NotLoaded, TimeChart],
  providers: [StatisticsFacade],
  template: `
    <div class="cluster">
      <h2 class="grow">Over time</h2>
      <div class="segments" role="group" aria-label="Period">
        @for (days of periods; track days) {
          <button
            type="button"
            class="button quiet small"
            [attr.aria-pressed]="days === facade.days()"
            (click)="facade.days.set(days)"
          >
            {{ days }} days
          </button>
        }
      </div>
    </div>
    <cs-load-status [state]="facade.state" />
    @if (facade.view(); as view) {
      <div class="tiles">
        @for (chart of view.charts; track chart.title) {
          <section class="card" [attr.aria-label]="chart.title">
            <div class="card-header">
              <h3>{{ chart.title }}</h3>
            </div>
            <div class="card-body">
              @if (chart.rows.length > 0) {
                @defer (on immediate) {
                  <cs-time-chart [chart]="chart" />
                } @error {
                  <cs-not-loaded />
                }
                <details (toggle)="facade.withSessions.set(true)">
                  <summary class="muted small">Figures and their sessions</summary>
                  <cs-figure-table subject="Day (UTC)" [label]="chart.title" [rows]="chart.rows" />
                </details>
              } @else {
                <p class="muted">Nothing in this period.</p>
              }
            </div>
          </section>
        }
      </div>
      <div class="tiles">
        @for (ranking of view.rankings; track ranking.title) {
          <section class="card" [attr.aria-label]="ranking.title">
            <div class="card-header">
              <h3>{{ ranking.title }}</h3>
            </div>
            <div class="card-body">
              @if (ranking.rows.length > 0) {
                <cs-figure-table subject="Check" [label]="ranking.title" [rows]="ranking.rows" />
              } @else {
                <p class="muted">{{ ranking.empty }}</p>
              }
            </div>
          </section>
        }
      </div>
    }
  `,
  styleUrl: './monitor.css',
  host: { class: 'stack' },
})
export class StatisticsPanel {
  protected readonly facade = inject(StatisticsFacade);
  protected readonly periods = [7, 30, 90, 365];
}

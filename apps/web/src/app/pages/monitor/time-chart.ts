import {
  Component,
  computed,
  effect,
  type ElementRef,
  input,
  viewChild,
  ViewEncapsulation,
} from '@angular/core';
import uPlot from 'uplot';
import type { ChartView } from './statistics-view';

// A canvas cannot follow the theme, so these are legible on both. Dashes tell the lines apart without colour.
const COLOURS = ['#6f73ea', '#c9701a', '#1b9a7c', '#d0568f', '#3d8fd1'];
const DASHES = [[], [6, 3], [2, 3]];
const AXIS = {
  font: '11px Inter, sans-serif',
  stroke: '#7c7f8b',
  grid: { stroke: '#7c7f8b33', width: 1 },
  ticks: { show: false },
};
const HALF_A_DAY = 12 * 60 * 60;
const HEIGHT = 160;
const WHOLE_STEPS = Array.from({ length: 12 }, (_, power) =>
  [1, 2, 5].map((step) => step * 10 ** power),
).flat();

/** Only a picture: the table beside it has the same figures. */
@Component({
  selector: 'cs-time-chart',
  template: `
    <div #plot></div>
    <p class="cluster muted small">
      @for (line of lines(); track line.label) {
        <svg width="20" height="2">
          <path
            d="M0 1h20"
            stroke-width="2"
            [attr.stroke]="line.stroke"
            [attr.stroke-dasharray]="line.dash.join(' ')"
          />
        </svg>
        {{ line.label }}
      }
    </p>
  `,
  encapsulation: ViewEncapsulation.None,
  styles: `
    cs-time-chart {
      display: block;
      overflow: hidden;
      .u-wrap {
        position: relative;
      }
      .u-under,
      .u-over,
      .u-axis {
        position: absolute;
      }
      canvas {
        display: block;
        width: 100%;
        height: 100%;
      }
    }
  `,
  host: { 'aria-hidden': 'true' },
})
export class TimeChart {
  readonly chart = input.required<ChartView>();
  private readonly container = viewChild.required<ElementRef<HTMLElement>>('plot');
  protected readonly lines = computed(() =>
    this.chart().series.map(({ label }, index) => ({
      label,
      stroke: COLOURS[index % COLOURS.length],
      dash: DASHES[index % DASHES.length] ?? [],
      width: 2,
      spanGaps: true,
    })),
  );

  constructor() {
    effect((onCleanup) => {
      const element = this.container().nativeElement;
      const plot = this.draw(element);
      const resizing = new ResizeObserver(() => {
        plot.setSize({ width: element.clientWidth, height: HEIGHT });
      });
      resizing.observe(element);
      onCleanup(() => {
        resizing.disconnect();
        plot.destroy();
      });
    });
  }

  private draw(element: HTMLElement): uPlot {
    const { times, series, format, ceiling, whole } = this.chart();
    // Days are separate sums, which bars show best. Several series would hide each other's.
    const asBars = ceiling === undefined && series.length === 1;
    const bars = asBars ? { paths: uPlot.paths.bars?.({ size: [0.7, 24] }), fill: COLOURS[0], width: 0 } : {};
    const options: uPlot.Options = {
      width: element.clientWidth,
      height: HEIGHT,
      legend: { show: false },
      cursor: { show: false },
      tzDate: (seconds) => uPlot.tzDate(new Date(seconds * 1000), 'UTC'),
      scales: {
        x: { range: (_, first, last) => [first - HALF_A_DAY, last + HALF_A_DAY] },
        y: { range: (_, __, highest) => [0, ceiling ?? (highest || 1)] },
      },
      axes: [
        { ...AXIS, grid: { show: false }, size: 28, space: 70, values: '{MMM} {D}' },
        {
          ...AXIS,
          size: whole || ceiling ? 44 : 64,
          ...(whole && { incrs: WHOLE_STEPS }),
          values: (_, ticks) => ticks.map((tick) => format(tick)),
        },
      ],
      series: [
        {},
        ...this.lines().map((line) => ({
          ...line,
          ...bars,
          points: { show: ceiling !== undefined, size: 7 },
        })),
      ],
    };
    return new uPlot(options, [times, ...series.map(({ values }) => values)], element);
  }
}

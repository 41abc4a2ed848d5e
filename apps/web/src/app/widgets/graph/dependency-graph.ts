import {
  Component,
  computed,
  type ElementRef,
  input,
  output,
  resource,
  signal,
  viewChildren,
} from '@angular/core';
import { Icon } from '../../ui/icon';
import { type GraphNode, type GraphShape, NODE_HEIGHT, NODE_WIDTH } from './graph-model';

/** Beyond this, a drawing tells nothing and its layout stalls the page. */
const MOST_NODES = 200;
const KEY_MOVES: Record<string, number | undefined> = {
  ArrowRight: 1,
  ArrowDown: 1,
  ArrowLeft: -1,
  ArrowUp: -1,
  Home: -Infinity,
  End: Infinity,
};

let nextId = 0;

/** What waits for what, from left to right. It is one tab stop, and the arrow keys move between its nodes. */
@Component({
  selector: 'cs-dependency-graph',
  imports: [Icon],
  templateUrl: './dependency-graph.html',
  styleUrl: './dependency-graph.css',
  host: {
    role: 'group',
    '[attr.aria-label]': 'label()',
    '[style.--node-width.px]': 'nodeWidth',
    '[style.--node-height.px]': 'nodeHeight',
  },
})
export class DependencyGraph {
  readonly nodes = input.required<readonly GraphNode[]>();
  readonly label = input.required<string>();
  readonly selected = input<string>();
  readonly chosen = output<string>();

  protected readonly nodeWidth = NODE_WIDTH;
  protected readonly nodeHeight = NODE_HEIGHT;
  protected readonly arrowId = `graph-arrow-${nextId++}`;
  protected readonly isTooLarge = computed(() => this.nodes().length > MOST_NODES);
  protected readonly focused = signal<string | undefined>(undefined);

  private readonly buttons = viewChildren<ElementRef<HTMLElement>>('button');
  private readonly shape = computed<GraphShape>(
    () => this.nodes().map(({ id, dependsOn }) => ({ id, dependsOn })),
    { equal: (a, b) => JSON.stringify(a) === JSON.stringify(b) },
  );
  protected readonly layout = resource({
    params: () => (this.isTooLarge() || this.shape().length === 0 ? undefined : this.shape()),
    loader: async ({ params }) => (await import('./graph-layout')).layOut(params),
  });

  /** In reading order: by column, then from the top. */
  protected readonly placed = computed(() => {
    const places = this.layout.hasValue() ? this.layout.value().places : undefined;
    const labels = new Map(this.nodes().map(({ id, label }) => [id, label]));
    return this.nodes()
      .flatMap((node) => {
        const place = places?.get(node.id);
        const after = node.dependsOn.map((id) => labels.get(id) ?? id).join(', ');
        return place ? [{ ...node, ...place, after }] : [];
      })
      .sort((a, b) => a.x - b.x || a.y - b.y);
  });
  protected readonly tabStop = computed(
    () => (this.placed().find(({ id }) => id === this.focused()) ?? this.placed()[0])?.id,
  );

  protected moveFocus(event: KeyboardEvent, from: number): void {
    const move = KEY_MOVES[event.key];
    if (move === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    const buttons = this.buttons();
    buttons[Math.min(Math.max(from + move, 0), buttons.length - 1)]?.nativeElement.focus();
  }
}

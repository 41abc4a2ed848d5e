import { EventEmitter, once } from 'node:events';

/** Events in the order in which they came. They pile up while nobody takes them. */
export class Inbox<Event> {
  private readonly events: Event[] = [];
  private readonly arrivals = new EventEmitter();

  add(event: Event): void {
    this.events.push(event);
    this.arrivals.emit('event');
  }

  putBack(event: Event): void {
    this.events.unshift(event);
  }

  /** Undefined when none came in time. */
  async take(timeoutMs: number): Promise<Event | undefined> {
    if (this.events.length === 0) {
      const timer = setTimeout(() => this.arrivals.emit('event'), timeoutMs);
      await once(this.arrivals, 'event');
      clearTimeout(timer);
    }
    return this.events.shift();
  }
}

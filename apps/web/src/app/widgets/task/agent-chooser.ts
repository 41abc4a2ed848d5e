import { Component, computed, inject, input, model } from '@angular/core';
import { ErrorMessage } from '../../ui/error-message';
import { Field } from '../../ui/field';
import { AgentChooserFacade } from './agent-chooser.facade';

/** Null leaves it as it would be. */
export type AgentChoice = Record<'agent' | 'model' | 'effort', string | null>;

export const NO_CHOICE: AgentChoice = { agent: null, model: null, effort: null };

/** Who does one task. Once an agent is chosen, its models and efforts are offered. Its fields join the grid around it. */
@Component({
  selector: 'cs-agent-chooser',
  imports: [ErrorMessage, Field],
  providers: [AgentChooserFacade],
  template: `
    <label [csField]="label()">
      <select #agent class="input" (change)="chooseAgent(agent.value)">
        <option value="">{{ usual() }}</option>
        @for (name of facade.names(); track name) {
          <option [value]="name" [selected]="name === choice().agent">{{ name }}</option>
        }
      </select>
    </label>
    @for (field of fields(); track field.key) {
      @if (field.offers.length > 0) {
        <label [csField]="field.label">
          <select #offered class="input" (change)="pick(field.key, offered.value)">
            <option value="">Its usual one</option>
            @for (offer of field.offers; track offer.value) {
              <option [value]="offer.value" [selected]="offer.value === choice()[field.key]">
                {{ offer.name }}
              </option>
            }
          </select>
        </label>
      } @else {
        <label [csField]="field.label">
          <input
            #typed
            class="input"
            [disabled]="field.isAsking"
            [placeholder]="field.isAsking ? 'Asking the agent…' : 'Its usual one'"
            [value]="choice()[field.key] ?? ''"
            (input)="tune(field.key, typed.value)"
          />
        </label>
      }
    }
    @if (choice().agent && facade.asked()?.error; as error) {
      <cs-error-message [error]="error" />
    }
  `,
  styles: `
    :host {
      display: contents;
    }
    cs-error-message {
      grid-column: 1 / -1;
    }
  `,
})
export class AgentChooser {
  readonly choice = model.required<AgentChoice>();
  readonly projectId = input.required<string>();
  readonly label = input('Agent');
  /** Names what happens when none is chosen. */
  readonly usual = input('As in the settings');

  protected readonly facade = inject(AgentChooserFacade);
  protected readonly fields = computed(() => {
    if (this.choice().agent === null) return [];
    const asked = this.facade.asked();
    const isAsking = asked?.isAsking ?? false;
    return [
      { key: 'model', label: 'Model', offers: asked?.offers?.models ?? [], isAsking },
      { key: 'effort', label: 'Effort', offers: asked?.offers?.efforts ?? [], isAsking },
    ] as const;
  });

  protected chooseAgent(agent: string): void {
    this.choice.set({ ...NO_CHOICE, agent: agent || null });
    if (agent && this.projectId()) void this.facade.ask(agent, null, this.projectId());
  }

  /** Each of an agent's models has its own efforts. */
  protected pick(key: 'model' | 'effort', value: string): void {
    this.tune(key, value);
    const { agent, model } = this.choice();
    if (key !== 'model' || agent === null) return;
    this.tune('effort', '');
    void this.facade.ask(agent, model, this.projectId());
  }

  protected tune(key: 'model' | 'effort', value: string): void {
    this.choice.update((choice) => ({ ...choice, [key]: value || null }));
  }
}

import { NgTemplateOutlet } from '@angular/common';
import { Component, computed, input, linkedSignal } from '@angular/core';
import { RouterLink } from '@angular/router';
import type { GraphQLSchema } from 'graphql';
import { queryParam } from '../../data/url-state';
import { Sentence } from '../../ui/sentence';
import { searchSchema, toTypeDocs } from './schema-view';

/** The type that the `type` query parameter names, or what a search finds. */
@Component({
  selector: 'section[csSchemaDocs]',
  imports: [NgTemplateOutlet, RouterLink, Sentence],
  template: `
    <div class="card-header">
      <h2 class="grow">Schema</h2>
      @for (root of roots; track root) {
        <a
          class="button quiet small"
          routerLink="."
          [queryParams]="{ type: root }"
          (click)="search.set('')"
          >{{ root }}</a
        >
      }
    </div>
    <div class="search">
      <input
        #words
        class="input"
        type="search"
        aria-label="Search the schema"
        placeholder="Search the schema"
        [value]="search()"
        (input)="search.set(words.value)"
      />
    </div>
    <!-- A new heading makes a new list, which starts at its top. -->
    @for (view of [docs()]; track view.heading) {
      <div class="rows small" role="group" tabindex="0" [attr.aria-label]="view.heading">
        <div>
          <h3>{{ view.heading }}</h3>
          <cs-sentence class="muted" [text]="view.description" />
        </div>
        @for (member of view.members; track $index) {
          <div>
            <ng-container [ngTemplateOutlet]="entry" [ngTemplateOutletContext]="{ member }" />
            @for (argument of member.arguments; track argument.name) {
              <div class="argument">
                <ng-container [ngTemplateOutlet]="entry" [ngTemplateOutletContext]="{ member: argument }" />
              </div>
            }
          </div>
        }
      </div>
    }

    <ng-template #entry let-member="member">
      <p class="mono">
        <strong>{{ member.name }}</strong>{{ member.name && member.type ? ': ' : '' }}
        @if (member.type; as type) {
          <a routerLink="." [queryParams]="{ type: type.name }" (click)="search.set('')">{{ type.text }}</a>
        }
      </p>
      <cs-sentence class="muted" [text]="member.description" />
    </ng-template>
  `,
  host: { class: 'card', 'aria-label': 'Schema' },
  styles: `
    .search {
      padding: var(--space-3) var(--space-4) var(--space-1);
    }
    .rows {
      overflow-y: auto;
      outline-offset: -2px;
      overflow-wrap: anywhere;
    }
    .mono {
      line-height: 24px;
    }
    .argument {
      margin-top: var(--space-1);
      padding-left: var(--space-3);
      border-left: 2px solid var(--border);
    }
  `,
})
export class SchemaDocs {
  readonly schema = input.required<GraphQLSchema>();

  protected readonly roots = ['Query', 'Mutation'];
  private readonly type = queryParam('type');
  protected readonly search = linkedSignal({ source: this.type, computation: () => '' });
  protected readonly docs = computed(() => {
    const words = this.search().trim();
    return words ? searchSchema(this.schema(), words) : toTypeDocs(this.schema(), this.type() ?? 'Query');
  });
}

import { Component, inject } from '@angular/core';
import { Play } from 'lucide';
import { ErrorMessage } from '../../ui/error-message';
import { Icon } from '../../ui/icon';
import { LoadStatus } from '../../ui/load-status';
import { CodeEditor } from './code-editor';
import { ExplorerFacade } from './explorer.facade';
import { SchemaDocs } from './schema-docs';

@Component({
  selector: 'cs-explorer-page',
  imports: [CodeEditor, ErrorMessage, Icon, LoadStatus, SchemaDocs],
  providers: [ExplorerFacade],
  templateUrl: './explorer-page.html',
  styleUrl: './explorer-page.css',
  host: { class: 'page wide' },
})
export class ExplorerPage {
  protected readonly facade = inject(ExplorerFacade);
  protected readonly sendIcon = Play;
}

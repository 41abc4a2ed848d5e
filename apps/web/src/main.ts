import { provideBrowserGlobalErrorListeners } from '@angular/core';
import { bootstrapApplication } from '@angular/platform-browser';
import { provideRouter, TitleStrategy, withComponentInputBinding, withRouterConfig } from '@angular/router';
import { App } from './app/pages/shell/app';
import { routes } from './app/routes';
import { PageTitle } from './app/widgets/attention/page-title';

bootstrapApplication(App, {
  providers: [
    provideBrowserGlobalErrorListeners(),
    // A tab gets its parent's route parameters, such as sessionId, as inputs.
    provideRouter(
      routes,
      withComponentInputBinding(),
      withRouterConfig({ paramsInheritanceStrategy: 'always' }),
    ),
    { provide: TitleStrategy, useExisting: PageTitle },
  ],
}).catch(reportError);

export { startInBackground, stopServer } from './background';
export { sharedDatabaseUrl } from './database';
export { version } from './installation';
export { serve } from './serve';

export { startInBackground, stopServer } from './background';
export { version } from './installation';
export { serve } from './serve';

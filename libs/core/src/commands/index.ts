export { diagnose } from './diagnose';
export { isListed, isLoopback, splitHost } from './hosts';
export { refreshedSignIn } from './sign-in';
export { stoppingAtFirstFailure } from './script';

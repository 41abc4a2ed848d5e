export { brokenAmong, findDamage, isWhole, looksLikeDamage, setAsideDamage } from './damage';
export { packIfDue } from './pack';
export { purge } from './purge';
export { basesBelow, refsBySession, refsContaining } from './refs';
